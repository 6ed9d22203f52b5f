name: An operation that does not fit the job's state is refused, with the reason
job: { checkpoint: shared, rules: [{ on: failed, do: hold }] }
steps:
  - crash
  - abandon: { because: no submission is open }
  - requeue: { because: no canonical object }
  - release: { because: no hold }
  - resubmit: { because: no recovery hold }
  - hold
  - hold: { because: 'already held, by person' }
  - release
  - restart
  - until: { state: running }
  - abandon: { because: submission 1 has a canonical object }
  - requeue: { because: second writer }
  - end: failed
  - until: { hold: recovery }
  - release: { because: resubmit ends it }
  - cancel
  - hold: { because: cancelled }
expect: { state: cancelled, facts: { hold-placed: 2, hold-released: 1, requeue-intent: 0, resubmit: 0, abandon: 0 } }

name: A hold that the scheduler refuses is over
about: A person is told, and may hold the job again.
world: { queueWait: 10m }
steps:
  - until: { lands: open }
  - fault: { call: hold, is: refused }
  - hold
  - until: { commit: hold-refused }
  - wait: 11s
  - expect: { state: pending, hold: none, escalations: [hold-refused] }
  - release: { refused: true }
  - hold
  - wait: 30m
  - expect: { state: held, executions: 0 }
  - release
expect: { state: succeeded, escalations: [hold-refused] }

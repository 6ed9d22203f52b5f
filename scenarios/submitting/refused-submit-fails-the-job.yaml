name: A submit that the scheduler refuses fails the job
about: A refusal is definite, so there is no retry, and no rule covers it.
job: { rules: [{ on: [failed, lost], do: resubmit }] }
steps:
  - fault: { call: start, is: refused }
  - wait: 15s
  - expect: { state: failed, settled: true }
expect: { cause: submit-refused, history: [failed], submissions: 1, attempts: 1, objects: 0, escalations: [] }

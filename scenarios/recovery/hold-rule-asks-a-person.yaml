name: A hold rule keeps the job for a person
about: At its deadline the hold is overdue and escalates again, but it stays. Only a resubmit ends it.
job: { rules: [{ on: out-of-memory, do: hold, for: 15m }] }
steps:
  - until: { state: running }
  - resubmit: { refused: true }
  - end: out-of-memory
  - until: { commit: hold-placed }
  - wait: 14m59s
  - expect: { state: held, hold: recovery, cause: out-of-memory, overdue: false, escalations: [recovery-hold] }
  - wait: 2s
  - expect: { state: held, overdue: true, escalations: [recovery-hold, hold-overdue] }
  - release: { refused: true }
  - resubmit
  - expect: { hold: none }
  - resubmit: { refused: true }
expect: { state: succeeded, history: [held, recovering, succeeded], submissions: 2, settled: true }

name: A recovery hold is overdue after an hour, unless its rule says otherwise
about: With nobody to answer it, the job stays held and unsettled.
job: { rules: [{ on: failed, do: hold }] }
steps:
  - until: { state: running }
  - end: failed
  - until: { commit: hold-placed }
  - wait: 59m59s
  - expect: { overdue: false, escalations: [recovery-hold] }
  - wait: 2s
  - expect: { overdue: true, escalations: [recovery-hold, hold-overdue] }
expect: { state: held, history: [held], submissions: 1, settled: false }

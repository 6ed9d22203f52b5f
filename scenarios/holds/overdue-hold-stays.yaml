name: A hold past its deadline escalates, and stays
about: A deadline never lets the job run.
steps:
  - hold: { for: 5m }
  - wait: 4m59s
  - expect: { overdue: false, escalations: [] }
  - wait: 2s
  - expect: { overdue: true, escalations: [hold-overdue] }
expect: { state: held, hold: backend, history: [held], executions: 0, settled: false }

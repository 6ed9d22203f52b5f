name: A held job waits until it is released
about: It is held once, and released once. Its wait in the queue then starts afresh.
steps:
  - until: { lands: open }
  - release: { refused: true }
  - hold
  - hold: { refused: true }
  - wait: 30m
  - expect: { state: held, hold: backend, overdue: false, live: 1, executions: 0 }
  - resubmit: { refused: true }
  - release
  - until: { lands: release }
  - wait: 59s
  - expect: { state: pending, hold: none }
  - wait: 2s
  - expect: { state: running }
  - until: { state: succeeded }
  - hold: { refused: true }
expect: { history: [held, succeeded], submissions: 1, executions: 1, escalations: [] }

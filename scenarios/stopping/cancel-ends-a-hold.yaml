name: A cancel ends the hold in force
about: So the hold never becomes overdue.
steps:
  - hold: { for: 5m }
  - wait: 2m
  - cancel
  - expect: { state: cancelled, hold: none }
  - release: { refused: true }
expect: { history: [held, cancelled], executions: 0, settled: true, escalations: [] }

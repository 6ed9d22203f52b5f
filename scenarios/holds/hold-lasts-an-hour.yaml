name: A person's hold is overdue after an hour, unless they say otherwise
about: A hold that was released in time never escalates.
steps:
  - hold: { for: 10m }
  - wait: 5m
  - release
  - hold
  - wait: 59m59s
  - expect: { overdue: false, escalations: [] }
  - wait: 2s
  - expect: { overdue: true, escalations: [hold-overdue] }
  - release
expect: { state: succeeded, executions: 1, settled: true }

name: Without a Find, nothing is decided
about: Not even the first submission is authorized while the scheduler cannot be listed.
steps:
  - outage: { of: scheduler, for: 15m }
  - wait: 14m
  - expect: { state: pending, submissions: 0, escalations: [] }
expect: { state: succeeded, attempts: 1, executions: 1, escalations: [] }

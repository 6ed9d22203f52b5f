name: An administrator's hold and a foreign object are reported and left alone
steps:
  - until: { commit: opening }
  - wait: 5s
  - admin-hold
  - foreign-object
  - wait: 10m
  - expect: { executions: 0, escalations: [admin-hold, foreign-object] }
  - admin-release
expect: { state: succeeded, objects: 1, executions: 1, settled: true }

name: The late object of an abandoned submission never runs
about: It appears after its successor was opened, and is retired and stopped.
steps:
  - fault: { call: start, is: request-late, by: 55s }
  - until: { call: start }
  - abandon
  - until: { commit: retire }
  - wait: 1s
  - expect: { objects: 2, live: 1 }
expect: { state: succeeded, submissions: 2, attempts: 2, executions: 1, settled: true, escalations: [] }

name: The gate stays shut until the duplicate is gone
about: One Find shows the objects of two attempts. One is chosen, and opened only once the other has been stopped.
steps:
  - fault: { call: start, is: request-late, by: 40s }
  - until: { call: start, nth: 2 }
  - crash
  - wait: 2m
  - fault: { call: stop, is: request-lost, times: 6 }
  - restart
  - until: { commit: retire }
  - wait: 1m30s
  - expect: { state: pending, live: 2, executions: 0 }
expect: { state: succeeded, attempts: 2, objects: 2, executions: 1, settled: true, escalations: [] }

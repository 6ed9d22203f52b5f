name: A cancel that comes just after the opening still keeps the job from running
about: The open is late, and finds its object already stopped.
steps:
  - fault: { call: open, is: request-late, by: 5s }
  - until: { call: open }
  - cancel: { background: true }
  - expect: { state: pending }
  - until: { lands: open }
  - expect: { state: cancelled, live: 0, receipt: { committed: true, cleanupComplete: true } }
expect: { executions: 0, settled: true }

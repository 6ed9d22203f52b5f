name: A cancel stops a running job
about: The receipt comes while the process is still on its way out.
steps:
  - until: { state: running }
  - cancel
  - expect: { state: cancelled, cleanup: pending, receipt: { committed: true, cleanupComplete: false, live: 1 } }
expect: { state: cancelled, cleanup: clear, executions: 1, live: 0, zombies: 0, settled: true }

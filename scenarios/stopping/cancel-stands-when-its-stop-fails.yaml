name: A cancel stands though its stop fails
about: The receipt claims only the commit. The supervisor sweeps until a sweep gets through.
steps:
  - until: { state: running }
  - fault: { call: stop-job, is: request-lost, times: 3 }
  - cancel
  - expect: { state: cancelled, receipt: { committed: true, cleanupComplete: false, live: 0 } }
  - until: { commit: stop-job }
expect: { cleanup: clear, live: 0, settled: true, escalations: [] }

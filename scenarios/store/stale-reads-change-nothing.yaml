name: Decisions on a cached record meet conflicts, and a cancel stands
steps:
  - until: { state: running }
  - wait: 30s
  - cancel
  - fault: { call: read, is: stale, times: 5 }
expect: { state: cancelled, settled: true, submissions: 1, live: 0 }

name: A sweep counts only once it is done, and one that keeps failing escalates
job: { cleanupDeadline: 5m }
steps:
  - until: { state: running }
  - cancel
  - fault: { call: stop-job, is: refused, times: 40 }
  - wait: 6m
  - expect: { live: 0, settled: false, facts: { stop-job: 0 }, told: ['cleanup-overdue, job: not settled 5m after'] }
expect: { settled: true, facts: { stop-job: 1 } }

# Every reply takes almost its whole timeout, so one pass outlasts the default lease.
name: A slow store and lost calls starve no escalation
job: { runs: 2h }
world: { queueWait: 3h, callBound: 2m, supervisors: 3 }
steps:
  - fault: { call: start, is: request-late, by: 2m, times: 2 }
  - until: { lands: open }
  - fault: { call: stop, is: request-lost, times: 2000 }
  - until: { facts: { retire: 2 } }
  - hold: 5m
  - fault: { call: hold, is: request-lost, times: 900 }
  - fault: { call: find, is: reply-late, by: 9.8s, times: 900 }
  - fault: { call: read, is: reply-late, by: 9.8s, times: 900 }
  - fault: { call: acquire, is: reply-late, by: 9.8s, times: 900 }
  - fault: { call: commit, is: reply-late, by: 9.8s, times: 900 }
  - wait: 1h
  - expect: { escalations: [hold-overdue] }

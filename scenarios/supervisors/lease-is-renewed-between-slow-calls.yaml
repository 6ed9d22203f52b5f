# Otherwise each new holder would begin with the same stops, and the hold behind them would never be placed.
name: The lease is renewed between slow calls
job: { runs: 2h }
world: { queueWait: 20m, callBound: 2m, supervisors: 2, lease: 15s, poll: 5s }
steps:
  - fault: { call: start, is: request-late, by: 2m, times: 3 }
  - until: { attempts: 3 }
  - wait: 15s
  - abandon
  - until: { lands: open }
  - fault: { call: stop, is: request-lost, times: 2000 }
  - until: { facts: { retire: 3 } }
  - fault: { call: find, is: reply-late, by: 8s, times: 900, optional: true }
  - hold: 5m
  - wait: 30m
  - expect: { state: held, executions: 0, escalations: [hold-overdue] }

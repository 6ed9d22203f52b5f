name: A change of admin hold, requeue bit, hold or restart count is observed, though the state stays the same
world: { queueWait: 10m, requeuer: false }
steps:
  - wait: 1m
  - expect: { facts: { observe: 2 } }
  - admin-hold
  - wait: 1m
  - expect: { facts: { observe: 3 } }
  - hold
  - wait: 1m
  - expect: { facts: { observe: 4 } }
  - set-requeue-bit
  - wait: 1m
  - expect: { facts: { observe: 5, restore-call: 0 } }
  - admin-release
  - release
  - until: { state: running }
  - wait: 1m
  - crash
  - scheduler-requeue
  - until: { executions: 2 }
expect: { state: succeeded, escalations: [admin-hold, unexpected-restart] }

name: A requeue that came to nothing does not explain a restart an hour later
job: { runs: 3h }
steps:
  - until: { state: running }
  - fault: { call: requeue, part: 1, is: request-lost }
  - requeue
  - wait: 1m
  - expect: { facts: { observe: 3 } }
  - wait: 1h
  - expect: { facts: { observe: 4 } }
  - scheduler-requeue
expect: { state: succeeded, executions: 2, escalations: [unexpected-restart] }

name: A job that requeues itself runs again, with no alarm
about: Its bit is left alone while it asks, and cleared afterwards. A restart that it did not ask for is still told.
steps:
  - until: { state: running }
  - self-requeue: { stalls: true }
  - wait: 20s
  - expect: { facts: { restore-call: 0 } }
  - self-requeue
  - until: { executions: 2 }
  - expect: { submissions: 1, escalations: [], facts: { restore-call: 1 } }
  - scheduler-requeue
expect: { state: succeeded, submissions: 1, executions: 3, escalations: [unexpected-restart] }

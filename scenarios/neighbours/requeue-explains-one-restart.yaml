name: A requeue explains one restart, and not a second straight after it
world: { queueWait: 1s }
steps:
  - until: { state: running }
  - requeue
  - until: { executions: 2 }
  - wait: 15s
  - scheduler-requeue
expect: { state: succeeded, executions: 3, escalations: [unexpected-restart] }

name: A job that sets its bit and never requeues itself has the bit cleared
steps:
  - until: { state: running }
  - self-requeue: { stalls: true }
  - wait: 1m
  - expect: { facts: { restore-call: 1 } }
expect: { state: succeeded, executions: 1, escalations: [] }

name: A hold keeps a requeued job from running again
steps:
  - until: { state: running }
  - requeue
  - until: { commit: reply }
  - hold
  - wait: 20m
  - expect: { state: held, hold: backend, executions: 1 }
  - release
expect: { state: succeeded, objects: 1, executions: 2, escalations: [] }

name: A requeue whose effect is first seen after it expired still explains the restart
steps:
  - until: { state: running }
  - fault: { call: requeue, part: 2, is: request-late, by: 50s }
  - requeue
  - until: { commit: requeue-call }
  - wait: 15s
  - crash: { for: 5m }
expect: { state: succeeded, executions: 2, escalations: [] }

name: A call is still sent just before its deadline
about: The same story with a shorter pause, and the requeue goes through.
steps:
  - until: { state: running }
  - requeue
  - until: { commit: requeue-call }
  - pause: 29s
expect: { state: succeeded, executions: 2, escalations: [] }

name: A call is not sent after its deadline
about: The supervisor freezes between the decision and the call. The intent is spent, and the job runs on.
steps:
  - until: { state: running }
  - requeue
  - until: { commit: requeue-call }
  - pause: 31s
expect: { state: succeeded, executions: 1, escalations: [] }

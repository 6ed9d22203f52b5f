name: A requeue is for one object, and does not pass to its successor
about: The object ends before the supervisor gets to it.
job: { rules: [{ on: preempted, do: resubmit }] }
steps:
  - until: { state: running }
  - crash
  - requeue
  - end: preempted
  - restart
expect: { state: succeeded, submissions: 2, executions: 2, escalations: [] }

name: A restart that no requeue explains is reported
about: The first restart was asked for, and the second was not. The job carries on either way.
steps:
  - until: { state: running }
  - requeue
  - until: { executions: 2 }
  - wait: 2m
  - expect: { escalations: [] }
  - scheduler-requeue
expect: { state: succeeded, submissions: 1, executions: 3, escalations: [unexpected-restart] }

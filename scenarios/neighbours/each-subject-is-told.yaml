name: Each foreign object, held object and restart is escalated by itself
job: { runs: 1h, rules: [{ on: failed, do: resubmit }] }
steps:
  - until: { state: running }
  - foreign-object
  - foreign-object
  - wait: 1m
  - scheduler-requeue
  - until: { executions: 2 }
  - scheduler-requeue
  - until: { executions: 3 }
  - admin-hold
  - wait: 1m
  - end: failed
  - until: { objects: 2 }
  - admin-hold
  - wait: 1m
  - admin-release
expect:
  state: succeeded
  told:
    - "foreign-object, object 2: it has the job's name and is not ours"
    - foreign-object, object 3
    - 'unexpected-restart, object 1 restart 1: no requeue call'
    - unexpected-restart, object 1 restart 2
    - 'admin-hold, object 1: an administrator'
    - admin-hold, object 4

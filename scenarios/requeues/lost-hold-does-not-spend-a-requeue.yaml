# The wait for the hold's reply would leave the requeue's parts too little of the deadline.
name: A hold that times out does not use up a person's requeue
job: { runs: 2h }
world: { leases: false }
steps:
  - until: { state: running }
  - crash
  - hold
  - requeue
  - fault: { commit: hold-call, is: reply-late, by: 8s }
  - fault: { call: hold, is: request-lost }
  - fault: { commit: requeue-call, is: reply-late, by: 8s }
  - fault: { call: requeue, part: 1, is: reply-late, by: 8s }
  - restart
  - wait: 5m
  - release
expect: { state: succeeded, executions: 2 }

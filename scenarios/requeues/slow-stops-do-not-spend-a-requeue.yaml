# The stops would leave too little of the deadline for the requeue's three parts.
name: Slow stops do not use up a person's requeue
job: { runs: 2h }
world: { callBound: 2m }
steps:
  - fault: { call: start, is: request-late, by: 2m, times: 2 }
  - fault: { call: stop, is: request-lost, times: 60 }
  - until: { facts: { retire: 2 } }
  - fault: { call: requeue, part: 1, is: reply-late, by: 6s }
  - fault: { commit: requeue-call, is: reply-late, by: 5s }
  - requeue
  - wait: 30m
  - expect: { executions: 2 }

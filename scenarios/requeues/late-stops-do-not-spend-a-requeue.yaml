# The stops are answered, but too late to leave the requeue's parts enough of the deadline.
name: Stops that answer late do not use up a person's requeue
job: { runs: 2h }
world: { callBound: 2m }
steps:
  - fault: { call: start, is: request-late, by: 2m, times: 2 }
  - until: { state: running }
  - crash
  - until: { objects: 3 }
  - requeue
  - fault: { call: stop, is: reply-late, by: 9s, times: 2 }
  - fault: { commit: requeue-call, is: reply-late, by: 7s }
  - fault: { call: requeue, part: 1, is: reply-late, by: 7s }
  - restart
expect: { state: succeeded, executions: 2 }

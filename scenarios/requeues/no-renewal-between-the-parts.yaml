# Renewals at a slow store would use up the deadline that the three parts share.
name: The parts of a requeue do not wait for the lease to be renewed
steps:
  - until: { state: running }
  - crash
  - requeue
  - foreign-object
  - fault: { call: acquire, is: reply-late, by: 9s, times: 3 }
  - fault: { commit: requeue-call, is: reply-late, by: 8s }
  - fault: { call: requeue, part: 1, is: reply-late, by: 8s }
  - restart
expect: { state: succeeded, executions: 2 }

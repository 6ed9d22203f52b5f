name: A supervisor wakes for a deadline, however rarely it polls
about: The unresolved age and the hold's deadline both fall between two polls.
job: { unresolvedAge: 2m }
world: { leases: false, poll: 1h }
steps:
  - fault: { call: start, is: request-lost, times: 3 }
  - hold: { for: 7m }
  - wait: 1m55s
  - expect: { escalations: [] }
  - wait: 20s
  - expect: { escalations: [unresolved-submission] }
  - wait: 4m44s
  - expect: { escalations: [unresolved-submission] }
  - wait: 2s
  - expect: { escalations: [unresolved-submission, hold-overdue] }
expect: { state: held, objects: 0 }

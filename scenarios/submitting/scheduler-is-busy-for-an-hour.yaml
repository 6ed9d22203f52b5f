name: A submit limit that lasts an hour costs no attempt, and a person is told
steps:
  - fault: { call: start, is: busy, for: 1h }
  - wait: 1h
  - expect: { state: pending, objects: 0, escalations: [unresolved-submission] }
expect: { state: succeeded, objects: 1 }

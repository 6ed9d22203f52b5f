name: A person abandons a submission that never got an object
about: The successor is a new submission, with three attempts of its own.
steps:
  - fault: { call: start, is: request-lost, times: 5 }
  - until: { escalations: [unresolved-submission] }
  - abandon
  - until: { commit: authorize }
  - expect: { state: recovering, submissions: 2 }
expect: { state: succeeded, history: [recovering, succeeded], attempts: 6, objects: 1, executions: 1, settled: true }

name: After three attempts with no answer, a person is told
about: The escalation comes at the unresolved age, counted from the first attempt. The job then waits.
job: { unresolvedAge: 4m }
steps:
  - fault: { call: start, is: request-lost, times: 9 }
  - until: { commit: attempt }
  - wait: 3m59s
  - expect: { attempts: 3, escalations: [] }
  - wait: 2s
  - expect: { escalations: [unresolved-submission] }
expect: { state: pending, history: [], submissions: 1, attempts: 3, objects: 0, settled: false }

name: A late refusal does not count against the next submission
about: One of that submission's three attempts is still in doubt, so a person is asked.
world: { supervisors: 2, leases: false }
steps:
  - crash: { supervisor: 2 }
  - fault: { call: start, is: refused }
  - until: { lands: start }
  - pause: 2m
  - abandon
  - fault: { call: start, is: request-lost }
  - fault: { call: start, is: refused, times: 2 }
  - restart: { supervisor: 2 }
expect: { state: recovering, attempts: 4, escalations: [unresolved-submission] }

name: A supervisor that may not yet record an end does not act as if the object lived
world: { supervisors: 2, leases: false, skew: [0s, 50s] }
steps:
  - crash
  - until: { state: running }
  - until: { commit: observe }
  - crash: { supervisor: 2 }
  - end: completed
  - hold
  - restart
expect: { state: succeeded, escalations: [], facts: { hold-call: 0 } }

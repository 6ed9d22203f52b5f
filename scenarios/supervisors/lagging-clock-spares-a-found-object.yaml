name: An object that was taken for lost is not stopped by a supervisor that may not yet record it
world: { supervisors: 2, leases: false, skew: [0s, 50s] }
steps:
  - crash
  - until: { state: running }
  - fault: { call: find, is: omits }
  - until: { commit: hold-placed }
  - crash: { supervisor: 2 }
  - restart
expect: { state: succeeded, executions: 1, facts: { retire: 0 } }

name: A supervisor whose clock lags does not report what the record would take for old
world: { supervisors: 2, leases: false, skew: [0s, 50s] }
steps:
  - crash
  - until: { state: running }
  - until: { commit: observe }
  - crash: { supervisor: 2 }
  - end: completed
  - restart
  - wait: 30s
  - expect: { settled: false, facts: { observe: 3 } }
  - wait: 30s
  - expect: { state: succeeded, facts: { observe: 4 } }

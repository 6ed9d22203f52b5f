name: With no back-off, a supervisor whose clock lags resubmits at once
job: { rules: [{ on: failed, do: resubmit }] }
world: { supervisors: 2, leases: false, skew: [0s, 50s] }
steps:
  - crash
  - until: { state: running }
  - end: failed
  - until: { commit: observe }
  - crash: { supervisor: 2 }
  - restart
  - wait: 5s
  - expect: { submissions: 2 }
expect: { state: succeeded, executions: 2 }

name: A supervisor that has lost its lease cannot commit what it had decided
about: It freezes just before a resubmission, which the standby then makes.
job: { rules: [{ on: preempted, do: resubmit, times: 3 }] }
world: { supervisors: 2 }
steps:
  - until: { state: running }
  - wait: 15s
  - end: preempted
  - until: { commit: observe }
  - pause: 3m
  - wait: 2m
  - expect: { submissions: 2 }
expect: { state: succeeded, history: [recovering, succeeded], attempts: 2, executions: 2 }

name: A standby takes over when the lease runs out
about: Until then nobody answers the preemption.
job: { runs: 1h, rules: [{ on: preempted, do: resubmit }] }
world: { supervisors: 2, lease: 2m }
steps:
  - until: { state: running }
  - crash
  - end: preempted
  - wait: 55s
  - expect: { submissions: 1 }
  - wait: 1m20s
  - expect: { submissions: 2, unattended: false }
expect: { state: succeeded, attempts: 2, executions: 2, escalations: [] }

name: A service that is told to stop hands its jobs over at once
job: { rules: [{ on: failed, do: resubmit }] }
world: { stack: slurm, supervisors: 2, lease: 10m, others: { b: { runs: 20m } } }
steps:
  - until: { state: running }
  - shut-down
  - wait: 15s
  - expect: { unattended: false }
  - end: failed
  - wait: 15s
  - expect: { submissions: 2 }
  - look: list
  - turn-to: b
expect: { state: succeeded, executions: 1, settled: true }

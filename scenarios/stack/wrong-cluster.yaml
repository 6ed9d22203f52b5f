name: A supervisor and a cancel on the wrong cluster claim nothing
job: { runs: 1h }
world: { stack: slurm }
steps:
  - until: { state: running }
  - wrong-cluster: 2m
  - cancel
  - expect: { live: 1, receipt: { committed: true, cleanupComplete: false } }
expect: { state: cancelled, live: 0, settled: true }

name: An object that its owner renames is still found, and stopped
job: { runs: 1h }
world: { stack: slurm }
steps:
  - until: { state: running }
  - mishap: rename
  - wait: 1m
  - cancel
expect: { state: cancelled, objects: 1, live: 0, settled: true }

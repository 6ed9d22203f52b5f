name: An outcome that a person states erases the submitter's environment at once
world: { stack: slurm }
steps:
  - until: { state: running }
  - end: completed
  - purge
  - until: { state: held }
  - conclude: { outcome: succeeded }
expect: { state: succeeded, settled: true }

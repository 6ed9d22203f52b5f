name: A successor is taken up by the running service
world: { stack: slurm }
steps:
  - until: { settled: true }
  - submit: successor
  - turn-to: successor
expect: { state: succeeded, executions: 1, settled: true }

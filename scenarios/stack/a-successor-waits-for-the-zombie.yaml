name: The submit of a successor waits until the old process has been killed
job: { runs: 40m, checkpoint: shared }
world: { stack: slurm }
steps:
  - until: { state: running }
  - lose-node
  - until: { commit: settled }
  - restore-node: { lingers: true }
  - submit: successor
  - turn-to: successor
expect: { state: succeeded }

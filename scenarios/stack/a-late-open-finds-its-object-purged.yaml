name: An open that comes after the purge has nothing to do
about: The adapter shows an object of several nodes as stopping at first, so it does not refuse. The job runs once all the same.
world:
  stack: slurm
  supervisors: 3
  site: { accounting: true }
  others: { long: { runs: 40m }, wide: { runs: 3m, nodes: 2 } }
steps:
  - until: { commit: opening }
  - pause: 15m
  - turn-to: wide
  - wait: 20m
expect: { state: succeeded, executions: 1, settled: true }

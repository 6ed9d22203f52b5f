name: A job that is stopped on a lost node is not taken for a failed Prolog
job: { runs: 1h }
world: { stack: slurm, site: { prolog: true } }
steps:
  - until: { state: running }
  - lose-node
expect: { state: failed, cause: node-loss }

name: The script's exit proves nothing of a task whose node has only just come back
job: { nodes: 2, checkpoint: shared, rules: [{ on: out-of-memory, do: resubmit }] }
world: { stack: slurm, killWait: 4m, nodeTimeout: 1m, poll: 3s, site: { loss: network } }
steps:
  - until: { state: running }
  - lose-node: { node: 2 }
  - end: out-of-memory
  - until: { state: held }
  - restore-node: { lingers: true }
expect: { state: succeeded, executions: 2 }

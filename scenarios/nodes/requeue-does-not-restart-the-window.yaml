# The count of restarts rises at once, while the old execution is still stopping on its lost node.
name: A requeue on a lost node does not put off the fence
job: { runs: 10h }
world: { nodeTimeout: 1h }
steps:
  - until: { state: running }
  - lose-node
  - wait: 4m
  - requeue
  - wait: 2m
  - restore-node
expect: { state: failed, cause: node-loss, executions: 1 }

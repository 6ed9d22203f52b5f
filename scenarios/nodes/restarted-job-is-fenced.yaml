# A restart before the loss is no reason to begin the window again.
name: A job that was restarted earlier is fenced like any other
job: { runs: 10h }
world: { nodeTimeout: 1h }
steps:
  - until: { state: running }
  - requeue
  - until: { executions: 2 }
  - lose-node
  - wait: 6m
  - restore-node
expect: { state: failed, cause: node-loss, executions: 2 }

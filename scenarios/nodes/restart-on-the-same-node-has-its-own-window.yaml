name: A restart on the same node begins the node-loss window afresh
job: { runs: 1h }
world: { reusesNodes: true, newestFirst: true, nodeTimeout: 20m }
steps:
  - until: { state: running }
  - lose-node
  - wait: 1m
  - crash
  - restore-node
  - scheduler-requeue
  - wait: 5m
  - lose-node
  - wait: 1m
  - restart
  - wait: 4m
  - restore-node
expect: { state: succeeded, executions: 2, submissions: 1 }

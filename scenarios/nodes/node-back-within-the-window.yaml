name: A node that is back before the window ends costs nothing
about: Each sight of the node drops the window, so a second loss gets a whole one again.
job: { runs: 1h }
steps:
  - until: { state: running }
  - lose-node
  - until: { cause: node-loss }
  - until: { commit: observe }
  - wait: 4m55s
  - expect: { state: running, cause: node-loss }
  - restore-node
  - wait: 1m
  - expect: { state: running, cause: none }
  - lose-node
  - wait: 5m
  - restore-node
expect: { state: succeeded, history: [succeeded], executions: 1, escalations: [] }

name: Once the fence has fallen, the node's return does not save the execution
about: The stop is late, so the node is back when it lands. The kill still counts as a node loss.
job: { runs: 1h, nodeLossWindow: 2m }
steps:
  - until: { state: running }
  - lose-node
  - until: { cause: node-loss }
  - until: { commit: observe }
  - fault: { call: stop, is: request-lost }
  - wait: 2m1s
  - restore-node
expect: { state: failed, cause: node-loss, executions: 1, zombies: 0, settled: true }

name: An old sighting of a healthy node does not start the window afresh
job: { runs: 2h }
world: { supervisors: 2, leases: false, nodeTimeout: 1h }
steps:
  - crash: { supervisor: 2 }
  - until: { event: execution-begins }
  - until: { lands: find }
  - pause: 4m
  - restart: { supervisor: 2 }
  - lose-node
  - wait: 6m
  - restore-node
expect: { state: failed, cause: node-loss }

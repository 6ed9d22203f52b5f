name: An observation that is older than the record's changes nothing
about: A frozen supervisor reports a lost node after another has seen it come back. The fence does not fall.
job: { runs: 1h, nodeLossWindow: 2m }
world: { supervisors: 2, leases: false }
steps:
  - until: { state: running }
  - crash: { supervisor: 2 }
  - lose-node
  - until: { cause: node-loss }
  - until: { lands: find }
  - pause: 5m
  - restart: { supervisor: 2 }
  - wait: 30s
  - restore-node
  - wait: 4m25s
  - lose-node
  - wait: 2m
  - restore-node
expect: { state: succeeded, executions: 1, escalations: [] }

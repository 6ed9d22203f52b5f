name: Where nodes are hidden, a cancel on a lost node cannot name it, and is still not called complete
world: { stack: slurm, site: { hidden: nodes } }
steps:
  - until: { state: running }
  - lose-node
  - until: { event: node-loss-noticed }
  - cancel
  - expect: { receipt: { cleanupComplete: false } }
expect: { state: cancelled }

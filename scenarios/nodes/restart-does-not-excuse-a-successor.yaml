# The second execution's end is proven, but the first one's process still writes on its lost node.
name: A forced restart does not excuse a successor
job: { runs: 10h, checkpoint: shared, rules: [{ on: [killed, node-loss], do: resubmit }] }
world: { nodeTimeout: 2m, queueWait: 3m }
steps:
  - until: { state: running }
  - lose-node
  - wait: 1m
  - requeue: { force: true }
  - wait: 90s
  - wait: 15s
  - expect: { zombies: 1, executions: 1 }
  - end: killed
  - wait: 10m
  - expect: { zombies: 1, executions: 1, hold: recovery }

name: A successor waits out the KillWait of a zombie whose node is back
job: { runs: 1h, checkpoint: shared, rules: [{ on: node-loss, do: resubmit }] }
world: { killWait: 4m, nodeTimeout: 2m }
steps:
  - until: { state: running }
  - lose-node
  - until: { hold: recovery }
  - restore-node: { lingers: true }
  - wait: 3m
  - expect: { state: held, zombies: 1, submissions: 1 }
  - wait: 2m30s
  - expect: { zombies: 0, submissions: 2 }
expect: { state: succeeded, executions: 2 }

name: Proof of death does not lift a hold that a hold rule placed
about: That hold is for a person to end.
job: { runs: 3h, checkpoint: shared, rules: [{ on: node-loss, do: hold }] }
steps:
  - until: { state: running }
  - lose-node
  - until: { state: held }
  - power-off-node
expect: { state: held, hold: recovery, history: [held], submissions: 1, zombies: 0 }

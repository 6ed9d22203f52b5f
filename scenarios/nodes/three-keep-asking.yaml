name: Three supervisors that keep asking about one zombie are at rest
job: { runs: 1h, checkpoint: shared, rules: [{ on: node-loss, do: resubmit }] }
world: { supervisors: 3, leases: false, poll: 2m }
steps:
  - until: { state: running }
  - lose-node
expect: { state: held, hold: recovery, submissions: 1 }

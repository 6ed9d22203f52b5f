name: With no CessationSignal, only a person ends the wait for proof
about: The node is dead, but nothing can say so.
job: { runs: 3h, checkpoint: shared, rules: [{ on: node-loss, do: resubmit }] }
world: { cessation: false }
steps:
  - until: { state: running }
  - lose-node
  - until: { commit: cessation }
  - power-off-node
  - wait: 2h
  - expect: { state: held, overdue: true, zombies: 0, escalations: [recovery-hold, hold-overdue] }
  - resubmit
expect: { state: succeeded, submissions: 2 }

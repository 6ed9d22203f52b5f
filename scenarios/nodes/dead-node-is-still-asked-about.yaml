name: An end by node loss is no proof of death, even when the node is off
job: { checkpoint: shared, rules: [{ on: node-loss, do: resubmit }] }
steps:
  - until: { state: running }
  - end: node-loss
expect: { state: succeeded, history: [held, recovering, succeeded], facts: { cessation: 1 } }

name: A shared checkpoint waits for proof of death, asked for once a minute
about: The hold stands in for the rule and spends none of its budget. The resubmission that follows does.
job: { runs: 3h, checkpoint: shared, rules: [{ on: node-loss, do: resubmit }] }
steps:
  - until: { state: running }
  - lose-node
  - until: { commit: cessation, nth: 2 }
  - power-off-node
  - wait: 59s
  - expect: { state: held, hold: recovery, cause: node-loss, submissions: 1, escalations: [recovery-hold] }
  - wait: 12s
  - expect: { state: recovering, hold: none, submissions: 2 }
  - until: { state: running }
  - lose-node
expect: { state: failed, cause: node-loss, history: [held, recovering, failed] }

name: A person may resubmit without proof of death
about: That takes the risk of a second writer upon them.
job: { runs: 3h, checkpoint: shared, rules: [{ on: node-loss, do: resubmit }] }
steps:
  - until: { state: running }
  - lose-node
  - until: { state: held }
  - resubmit
  - until: { executions: 2 }
  - expect: { state: running, zombies: 1 }
expect: { state: succeeded, history: [held, recovering, succeeded], settled: true }

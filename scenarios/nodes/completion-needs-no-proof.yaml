name: A completion stands, though its node never comes back
about: The end is unproven, but no successor follows, so even a shared checkpoint has nothing to wait for.
job: { runs: 2m, checkpoint: shared, rules: [{ on: node-loss, do: resubmit }] }
steps:
  - until: { state: running }
  - lose-node
expect: { state: succeeded, history: [succeeded], submissions: 1, escalations: [], settled: true }

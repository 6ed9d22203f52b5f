name: A person is told why the job waits, and the question is put again on the minute
job: { runs: 2h, checkpoint: shared, rules: [{ on: node-loss, do: resubmit }] }
world: { latency: 0s }
steps:
  - until: { state: running }
  - lose-node
  - until: { commit: cessation }
  - wait: 2m5s
  - expect: { facts: { cessation: 3 }, told: [may still write the shared checkpoint] }
  - power-off-node
expect: { state: succeeded, submissions: 2 }

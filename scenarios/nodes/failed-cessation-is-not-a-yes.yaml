name: A question about a process that gets no answer counts as "not ceased"
about: The node is dead from the start, but the hold stays until the signal says so.
job: { runs: 3h, checkpoint: shared, rules: [{ on: node-loss, do: resubmit }] }
steps:
  - until: { state: running }
  - fault: { call: ceased, is: reply-lost, times: 3 }
  - lose-node
  - until: { state: held }
  - power-off-node
  - until: { commit: cessation, nth: 3 }
  - wait: 30s
  - expect: { state: held, submissions: 1 }
expect: { state: succeeded, submissions: 2, zombies: 0 }

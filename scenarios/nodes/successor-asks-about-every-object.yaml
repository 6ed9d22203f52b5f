# The second submission's node is proven dead, but the first one's process still runs.
name: A successor waits for the processes of earlier submissions too
job: { runs: 10h, rules: [{ on: node-loss, do: resubmit }], checkpoint: shared }
steps:
  - until: { state: running }
  - lose-node
  - until: { hold: recovery }
  - resubmit
  - until: { executions: 2 }
  - lose-node
  - until: { settled: true }
  - power-off-node
  - expect: { zombies: 1 }
  - submit: { spec: successor, because: from n1 }
  - power-off-node
  - submit: successor

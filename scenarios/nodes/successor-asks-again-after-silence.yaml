# A lost reply is not a no.
name: A successor is accepted though the first answer about the old process is lost
job: { runs: 10h, checkpoint: shared }
steps:
  - until: { state: running }
  - lose-node
  - until: { settled: true }
  - power-off-node
  - fault: { call: ceased, is: reply-lost }
  - submit: successor

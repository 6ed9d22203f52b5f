# The zombie cannot write to the successor's checkpoint.
name: A job with a private checkpoint is superseded though its process runs on
job: { runs: 10h }
steps:
  - until: { state: running }
  - lose-node
  - until: { settled: true }
  - submit: successor
  - expect: { zombies: 1 }

name: A cancel says which node it could not reach
about: The record settles, though the process may still be running there.
job: { runs: 3h }
steps:
  - until: { state: running }
  - lose-node
  - until: { cause: node-loss }
  - cancel
  - expect: { receipt: { committed: true, unproven: 1 } }
  - until: { settled: true }
  - expect: { live: 0, zombies: 1 }
expect: { state: cancelled, cleanup: clear, escalations: [] }

# That an object is gone from the scheduler says nothing of its process.
name: A second cancel remembers the zombie
job: { runs: 10h, checkpoint: shared }
steps:
  - until: { state: running }
  - crash
  - lose-node
  - wait: 30m
  - cancel
  - expect: { zombies: 1, receipt: { cleanupComplete: false } }
  - restart
  - until: { settled: true }
  - cancel
  - expect: { zombies: 1, receipt: { cleanupComplete: false } }

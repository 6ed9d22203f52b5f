name: A stop that is sent at the very moment a requeue expires leaves nothing open
world: { latency: 0s }
steps:
  - until: { state: running }
  - requeue
  - until: { commit: requeue-call }
  - crash
  - end: failed
  - wait: 89.999s
  - cancel
  - expect: { receipt: { cleanupComplete: false } }
  - wait: 0.001s
  - cancel
  - expect: { receipt: { cleanupComplete: true } }
expect: { state: cancelled, settled: true }

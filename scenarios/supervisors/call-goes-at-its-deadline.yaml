name: A call may still be sent at its very deadline
world: { latency: 0s }
steps:
  - until: { commit: attempt }
  - pause: 30s
expect: { state: succeeded, attempts: 1 }

name: The successor's gate waits until a revived predecessor is gone
about: The requeue has long expired, but the stops that should end the old object are lost.
job: { runs: 1h, rules: [{ on: failed, do: resubmit }] }
world: { queueWait: 10m }
steps:
  - until: { state: running }
  - fault: { call: requeue, part: 2, is: request-late, by: 55s }
  - requeue
  - until: { call: requeue, part: 2 }
  - fault: { call: stop, is: request-lost, times: 9 }
  - end: failed
  - wait: 3m
  - expect: { state: recovering, live: 2 }
  - until: { commit: opening }
  - expect: { live: 1 }
expect: { state: succeeded, executions: 2, settled: true }

name: The successor's gate waits until a requeue of its predecessor cannot land
about: Until then, the requeue could revive the old object beside the new one.
job: { runs: 1h, rules: [{ on: failed, do: resubmit }] }
world: { queueWait: 10s }
steps:
  - until: { state: running }
  - fault: { call: requeue, part: 2, is: request-lost }
  - requeue
  - until: { call: requeue, part: 2 }
  - end: failed
  - wait: 1m39s
  - expect: { state: recovering, objects: 2, executions: 1 }
  - wait: 2s
  - expect: { state: running, executions: 2 }
expect: { state: succeeded, submissions: 2, settled: true }

name: An object that is revived after the outcome is stopped
about: The first end that was recorded stands.
steps:
  - until: { state: running }
  - fault: { call: requeue, part: 2, is: request-late, by: 55s }
  - requeue
  - until: { call: requeue, part: 2 }
  - end: failed
  - until: { lands: requeue, part: 2 }
  - expect: { state: failed, live: 1, settled: false }
  - wait: 11s
  - expect: { live: 0 }
expect: { cause: failed, history: [failed], executions: 1, settled: true }

name: The record settles only when no requeue can land
about: The call bound is the backend's own, here 3m after the deadline of 30s.
world: { callBound: 3m }
steps:
  - until: { state: running }
  - fault: { call: requeue, part: 2, is: request-lost }
  - requeue
  - until: { call: requeue, part: 2 }
  - end: failed
  - wait: 3m29s
  - expect: { state: failed, live: 0, settled: false }
  - wait: 2s
  - expect: { settled: true }
expect: { history: [failed], executions: 1, escalations: [] }

name: Of two requeues, settling waits for the later to expire
world: { queueWait: 30s }
steps:
  - until: { state: running }
  - requeue
  - until: { executions: 2 }
  - fault: { call: requeue, part: 2, is: request-lost }
  - requeue
  - until: { call: requeue, part: 2 }
  - cancel
  - wait: 25s
  - expect: { facts: { stop-job: 1 } }
  - wait: 1m
  - expect: { settled: false, facts: { stop-job: 1 } }
expect: { settled: true, facts: { stop-job: 2 } }

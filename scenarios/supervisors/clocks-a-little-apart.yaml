name: Clocks that differ within the call bound do no harm
about: The second supervisor, 20s ahead, takes over with a requeue in flight.
job: { runs: 1h }
world: { supervisors: 2, lease: 20s, skew: [0s, 20s], personSkew: 10s }
steps:
  - until: { state: running }
  - fault: { call: requeue, part: 2, is: request-late, by: 35s }
  - requeue
  - until: { call: requeue, part: 2 }
  - crash
  - wait: 5m
expect: { state: succeeded, objects: 1, executions: 2, escalations: [] }

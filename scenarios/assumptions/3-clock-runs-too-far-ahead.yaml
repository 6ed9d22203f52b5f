name: A clock that is too far ahead takes a live call for expired
about: Skew is part of the call bound. The second supervisor, 5m ahead, clears the bit while the requeue is on its way.
violates: no-restore-racing-requeue
job: { runs: 1h }
world: { supervisors: 2, lease: 20s, skew: [0s, 5m] }
steps:
  - until: { state: running }
  - fault: { call: requeue, part: 2, is: request-late, by: 55s }
  - requeue
  - until: { call: requeue, part: 2 }
  - crash
  - wait: 3m

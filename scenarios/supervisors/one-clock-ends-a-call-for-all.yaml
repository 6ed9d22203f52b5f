name: A call that one clock has outlasted is over for everyone
about: >-
  The supervisor whose clock is ahead finds that an old call has expired, and says so in the record. A person may act
  on that before their own clock agrees, since skew is part of the call bound.
job: { runs: 1h }
world: { callBound: 20s, skew: [4s] }
steps:
  - until: { state: running }
  - requeue
  - until: { call: requeue, part: 1 }
  - fault: { call: requeue, is: request-late, by: 15s }
  - until: { commit: restore-call }
  - cancel
  - expect: { receipt: { cleanupComplete: true } }
expect: { state: cancelled, settled: true, live: 0 }

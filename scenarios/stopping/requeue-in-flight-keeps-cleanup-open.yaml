name: Clean-up is not complete while a requeue can land
about: Nothing is alive, but the requeue could revive the object. A second sweep follows its expiry.
steps:
  - until: { state: running }
  - fault: { call: requeue, part: 2, is: request-lost }
  - requeue
  - until: { call: requeue, part: 2 }
  - end: failed
  - cancel
  - expect: { receipt: { committed: true, cleanupComplete: false, live: 0 } }
  - wait: 1m25s
  - expect: { cleanup: pending }
  - until: { commit: stop-job }
  - cancel
  - expect: { receipt: { cleanupComplete: true } }
expect: { state: cancelled, cleanup: clear, settled: true }

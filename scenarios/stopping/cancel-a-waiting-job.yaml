name: Cancelling a waiting job leaves nothing to clean up
about: A second cancel finds the first in the record, and changes nothing.
steps:
  - until: { lands: open }
  - cancel
  - expect: { live: 0, receipt: { committed: true, already: pending, cleanupComplete: true, live: 0, unproven: 0 } }
  - cancel
  - until: { commit: stop-job }
  - until: { settled: true }
  - cancel
  - expect: { receipt: { committed: true, already: pending } }
expect: { state: cancelled, history: [cancelled], executions: 0, cleanup: clear }

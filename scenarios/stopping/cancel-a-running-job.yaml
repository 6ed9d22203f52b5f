name: A cancel is final at once, and the clean-up follows
about: The receipt tells the two apart. No rule answers the kill, and no other operation is taken.
job: { rules: [{ on: killed, do: resubmit }] }
world: { killWait: 1m }
steps:
  - until: { state: running }
  - cancel
  - expect:
      state: cancelled
      cleanup: pending
      receipt: { committed: true, already: pending, cleanupComplete: false, live: 1, unproven: 0 }
  - hold: { refused: true }
  - requeue: { refused: true }
  - abandon: { refused: true }
  - wait: 55s
  - expect: { cleanup: pending, live: 1, settled: false }
  - wait: 16s
  - expect: { cleanup: clear, live: 0, settled: true }
expect: { state: cancelled, cause: cancelled, history: [cancelled], submissions: 1, escalations: [] }

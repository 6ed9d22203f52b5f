name: With no cancel, the clean-up deadline counts from the outcome
about: Here a lost attempt keeps the record from settling.
job: { runs: 1m, cleanupDeadline: 2m }
steps:
  - fault: { call: start, is: request-lost }
  - until: { commit: outcome }
  - wait: 1m59s
  - expect: { state: succeeded, cleanup: clear, settled: false, escalations: [] }
  - wait: 2s
  - expect: { escalations: [cleanup-overdue] }
expect: { state: succeeded, settled: true }

# The last sighting is from a clock that is ahead, so the other supervisor's sightings count only after 20 s.
name: A supervisor whose clock lags records the end before it settles the job
world: { supervisors: 2, leases: false, skew: [20s, 0s], cessation: false }
job: { runs: 1h, checkpoint: shared }
steps:
  - pause: { supervisor: 2, for: 5s }
  - until: { commit: opening }
  - pause: { supervisor: 1, for: 1h }
  - cancel
  - wait: 15s
  - expect: { settled: false }
  - until: { settled: true }
  - submit: successor
expect: { state: cancelled, executions: 0 }

# The first supervisor's clock is ahead, so its old sighting seems the newer, and no Find comes after a job has settled.
name: A sighting that is committed after the job has settled does not bring its object back to life
world: { supervisors: 2, leases: false, skew: [20s, 0s], cessation: false }
job: { runs: 1h, checkpoint: shared }
steps:
  - pause: { supervisor: 2, for: 25s }
  - until: { commit: opening }
  - pause: { supervisor: 1, for: 15s }
  - until: { lands: find }
  - pause: { supervisor: 1, for: 1m }
  - cancel
  - until: { settled: true }
  - wait: 10m
  - submit: successor
expect: { state: cancelled, executions: 0 }

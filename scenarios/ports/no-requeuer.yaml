name: With no Requeuer, a requeue does nothing
about: Nor is a stray requeue bit restored. Neither keeps the job from settling.
world: { requeuer: false }
steps:
  - until: { state: running }
  - requeue
  - set-requeue-bit
expect: { state: succeeded, executions: 1, escalations: [], settled: true }

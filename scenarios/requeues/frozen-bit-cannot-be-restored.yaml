name: The bit of an object that is being stopped cannot be cleared
about: >-
  The scheduler refuses each restore, and the supervisor asks again at each poll for as long as the stop takes. That is
  a retry and not a spin: the job settles once the object has ended.
job: { runs: 3h }
steps:
  - until: { state: running }
  - slow-stop: 1h
  - set-requeue-bit
  - cancel
  - until: { commit: restore-call, nth: 3 }
  - expect: { live: 1, settled: false }
expect: { state: cancelled, settled: true, executions: 1, escalations: [cleanup-overdue] }

name: A requeue bit that someone else set is cleared
about: A restore that is lost is sent again. A preemption then ends the object, and the plan decides.
job: { runs: 1h }
steps:
  - until: { state: running }
  - fault: { call: restore, is: request-lost }
  - set-requeue-bit
  - until: { commit: restore-call, nth: 2 }
  - until: { lands: restore }
  - end: preempted
expect: { state: failed, cause: preempted, executions: 1, escalations: [] }

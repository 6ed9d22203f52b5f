name: A restore clears the bit that a broken requeue left
about: It waits until the requeue can no longer land. After it, a preemption ends the object and does not restart it.
job: { runs: 1h }
steps:
  - until: { state: running }
  - fault: { call: requeue, part: 2, is: request-lost }
  - requeue
  - until: { commit: restore-call }
  - until: { lands: restore }
  - end: preempted
expect: { state: failed, cause: preempted, executions: 1, escalations: [], settled: true }

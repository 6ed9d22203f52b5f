name: A requeue that loses its last part has still requeued
about: The restart is explained by the call, so it is no surprise. A restore clears the bit.
job: { runs: 1h }
steps:
  - until: { state: running }
  - fault: { call: requeue, part: 3, is: request-lost }
  - requeue
  - until: { lands: restore }
expect: { state: succeeded, objects: 1, executions: 2, escalations: [] }

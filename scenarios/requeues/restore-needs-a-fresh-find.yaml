name: A bit seen while a requeue could land is no reason for a restore, even later
about: The supervisor freezes with that Find in hand until the requeue has expired. By then the bit is clear.
job: { runs: 1h }
steps:
  - until: { state: running }
  - fault: { call: requeue, part: 3, is: request-late, by: 55s }
  - requeue
  - until: { call: requeue, part: 3 }
  - wait: 30s
  - until: { lands: find }
  - pause: 70s
expect: { state: succeeded, executions: 2, escalations: [] }

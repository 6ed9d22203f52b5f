name: A requeue waits out a restore in flight
about: A restore that landed between its first two parts would make it fail, with its intent spent.
job: { runs: 1h }
world: { killWait: 1s }
steps:
  - until: { state: running }
  - fault: { call: restore, is: request-late, by: 50s }
  - set-requeue-bit
  - until: { commit: restore-call }
  - requeue
  - wait: 1m29s
  - expect: { state: running, executions: 1 }
  - wait: 4s
  - expect: { state: pending }
expect: { state: succeeded, executions: 2, escalations: [] }

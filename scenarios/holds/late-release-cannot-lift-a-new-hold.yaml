name: A new hold waits out a release of the old one
about: Placed sooner, it would be lifted when the late release lands.
world: { queueWait: 5m }
steps:
  - hold
  - wait: 5m
  - fault: { call: release, is: request-late, by: 55s }
  - release
  - until: { call: release }
  - hold
  - wait: 30m
  - expect: { state: held, executions: 0, escalations: [] }
  - release
expect: { state: succeeded, executions: 1 }

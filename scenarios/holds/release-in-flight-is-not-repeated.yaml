name: A release is sent again only when the first can no longer land
about: That is 30s for the deadline and 1m for the call bound.
world: { queueWait: 10s }
steps:
  - hold
  - wait: 5m
  - fault: { call: release, is: request-lost }
  - release
  - until: { commit: hold-call }
  - wait: 1m39s
  - expect: { state: pending, hold: none, executions: 0 }
  - wait: 2s
  - expect: { state: running }
expect: { state: succeeded, escalations: [] }

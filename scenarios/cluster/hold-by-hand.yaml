name: The owner's hold in the scheduler lasts until the owner lifts it
steps:
  - until: { lands: open }
  - wait: 5s
  - user-hold
  - wait: 2h
  - expect: { state: pending, executions: 0, escalations: [blocked], facts: { opening: 1 } }
  - user-release
expect: { state: succeeded, executions: 1, escalations: [blocked] }

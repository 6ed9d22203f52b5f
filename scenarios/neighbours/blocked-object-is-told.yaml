name: A person is told of an object that the scheduler will never start
steps:
  - until: { lands: open }
  - block
  - wait: 2h
  - expect: { state: pending, executions: 0, escalations: [blocked] }
  - unblock
expect: { state: succeeded, executions: 1, escalations: [blocked] }

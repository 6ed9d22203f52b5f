name: Each refused hold is escalated at once, with the scheduler's reason
world: { poll: 30s }
steps:
  - until: { state: running }
  - hold
  - until: { commit: hold-refused }
  - wait: 1s
  - expect: { told: ['hold-refused, hold 1: the job is not held: the object is running'] }
  - hold
expect: { state: succeeded, told: [hold 1, hold 2] }

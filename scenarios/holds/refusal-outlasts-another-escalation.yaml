name: A refused hold is told, although another escalation comes first
steps:
  - until: { state: running }
  - wait: 5s
  - foreign-object
  - hold
expect: { state: succeeded, told: [foreign-object, hold-refused] }

name: A gate that does not open is told of, and then tried once a minute
steps:
  - fault: { call: open, is: refused, times: 14 }
  - wait: 80s
  - expect: { escalations: [] }
  - wait: 100s
  - expect: { state: pending, escalations: [blocked], facts: { opening: 11 } }
expect:
  state: succeeded
  submissions: 1
  executions: 1
  escalations: [blocked]
  told: ['blocked, gate of object 1: its gate does not open']

name: The refusal of an old hold does not end a new one
world: { queueWait: 5m }
steps:
  - wait: 1m
  - fault: { call: hold, is: refused }
  - hold
  - until: { lands: hold }
  - pause: 20s
  - release
  - hold
  - wait: 30m
  - expect: { state: held, executions: 0, escalations: [] }
  - release
expect: { state: succeeded }

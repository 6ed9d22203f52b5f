name: Each hold that outlasts its deadline is escalated
world: { queueWait: 1h }
steps:
  - hold: 5m
  - wait: 10m
  - release
  - hold: 2m
  - wait: 10m
  - release
expect:
  told: ['hold 1: the backend hold by person has outlasted its 5m', 'hold 2: the backend hold by person has outlasted its 2m']

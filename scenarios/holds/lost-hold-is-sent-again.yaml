name: A hold call that gets no answer is sent again before it expires
about: Only a call of an earlier instance is waited out.
world: { queueWait: 5m }
steps:
  - wait: 1m
  - fault: { call: hold, is: request-lost }
  - hold
  - until: { call: hold }
  - wait: 25s
  - expect: { facts: { hold-call: 2 } }
  - release
expect: { state: succeeded }

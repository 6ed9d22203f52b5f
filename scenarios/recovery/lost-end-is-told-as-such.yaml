name: A person is told that nobody saw the end
steps:
  - until: { state: running }
  - end: lost
  - wait: 1m
  - expect: { state: held, told: [its end was never seen] }

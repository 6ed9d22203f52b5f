name: An abandoned submission's attempt stays in doubt, though its successor's was answered
job: { runs: 1m }
steps:
  - fault: { call: start, is: request-lost }
  - until: { call: start }
  - abandon
  - wait: 9m
  - expect: { state: succeeded, settled: false }
expect: { settled: true }

name: A release does not wait for its own hold call to expire
about: Nor does settling wait for either call, as it would for a requeue.
job: { runs: 5s }
world: { queueWait: 15s }
steps:
  - fault: { call: hold, is: reply-lost }
  - hold
  - until: { lands: hold }
  - wait: 15s
  - release
  - wait: 1m
  - expect: { state: succeeded, settled: true }

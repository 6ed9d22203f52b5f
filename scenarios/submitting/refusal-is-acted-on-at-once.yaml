name: A refused submit fails the job at once, without waiting for the poll
world: { poll: 30s }
steps:
  - fault: { call: start, is: refused }
  - wait: 1s
  - expect: { state: failed, cause: submit-refused }

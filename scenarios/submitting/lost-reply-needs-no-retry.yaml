name: A submit whose reply is lost is found, not repeated
about: The next Find shows the object, which resolves the attempt.
job: { runs: 1m }
steps:
  - fault: { call: start, is: reply-lost }
  - wait: 3m
  - expect: { state: succeeded, settled: true }
expect: { attempts: 1, objects: 1, executions: 1, escalations: [] }

name: A lost submit is retried, and the record waits for it before it settles
about: Nobody can know that the first attempt will never land until it is older than the unresolved age.
job: { runs: 1m }
steps:
  - fault: { call: start, is: request-lost }
  - until: { commit: attempt }
  - wait: 9m59s
  - expect: { state: succeeded, settled: false }
  - wait: 2s
  - expect: { settled: true }
expect: { submissions: 1, attempts: 2, objects: 1, executions: 1, escalations: [] }

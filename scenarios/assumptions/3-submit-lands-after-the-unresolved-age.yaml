name: A submit that lands after the unresolved age leaves an object behind
about: A start keeps to the same bound as other calls. The record settles in the belief that this one is gone.
violates: settled-is-quiet
job: { runs: 1m }
steps:
  - fault: { call: start, is: request-late, by: 15m }
expect: { state: succeeded, settled: true, objects: 2, live: 1 }

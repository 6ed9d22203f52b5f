name: Empty listings let a job settle too soon, and every promise that does not rest on them holds
world: { killWait: 4m, breaking: empty-listings }
steps:
  - until: { state: running }
  - cancel
  - fault: { call: find, is: omits }
  - until: { settled: true }
  - expect: { live: 1 }
expect: { state: cancelled, submissions: 1 }

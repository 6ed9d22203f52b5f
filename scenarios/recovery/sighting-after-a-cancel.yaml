name: A cancel stands when an object that was taken for lost is seen again
steps:
  - until: { state: running }
  - fault: { call: find, is: omits }
  - until: { commit: hold-placed }
  - crash
  - cancel
expect: { state: cancelled, settled: true, history: [held, cancelled] }

name: An object that was taken for lost carries on when it is seen again
about: One faulty listing leaves it out. The recovery hold ends by itself, and a second omission is noticed afresh.
job: { runs: 30m }
steps:
  - until: { state: running }
  - wait: 1m
  - fault: { call: find, is: omits }
  - until: { commit: hold-placed }
  - expect: { state: held, cause: lost, hold: recovery }
  - wait: 11s
  - expect: { state: running, cause: none, hold: none }
  - resubmit: { refused: true }
  - fault: { call: find, is: omits }
  - until: { commit: hold-placed }
expect: { state: succeeded, submissions: 1, executions: 1, escalations: [lost], settled: true }

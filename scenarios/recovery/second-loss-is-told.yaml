name: A job that was taken for lost, and later really is, tells a person both times
job: { runs: 3h }
steps:
  - until: { state: running }
  - fault: { call: find, is: omits }
  - wait: 2m
  - expect: { state: running, told: ['lost, submission 1:'] }
  - end: lost
expect:
  state: held
  told: ['lost, submission 1:', 'lost, submission 1, recovery hold 2:', 'hold-overdue, submission 1, recovery hold 2:']

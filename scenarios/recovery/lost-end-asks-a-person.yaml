name: An end that nobody saw is put to a person
about: The job may well have succeeded, so it neither fails nor runs again by itself.
steps:
  - until: { state: running }
  - end: completed
  - purge
  - until: { commit: hold-placed }
  - wait: 59m
  - expect: { state: held, cause: lost, hold: recovery, overdue: false, escalations: [lost] }
  - resubmit
expect: { state: succeeded, history: [held, recovering, succeeded], executions: 2, escalations: [lost], settled: true }

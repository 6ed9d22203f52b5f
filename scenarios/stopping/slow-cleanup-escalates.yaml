name: A clean-up that outlasts its deadline escalates
about: The deadline counts from the cancel. The record settles when the object has stopped at last.
job: { runs: 3h }
steps:
  - until: { state: running }
  - slow-stop: 45m
  - cancel
  - wait: 29m59s
  - expect: { cleanup: pending, live: 1, escalations: [] }
  - wait: 2s
  - expect: { cleanup: pending, escalations: [cleanup-overdue] }
expect: { state: cancelled, cleanup: clear, settled: true, escalations: [cleanup-overdue] }

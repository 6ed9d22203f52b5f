name: The supervisor sweeps while the cancel still waits for its own stop
about: An until after a person's step also counts what happened while that step lasted.
steps:
  - until: { state: running }
  - fault: { call: stop-job, is: reply-late, by: 9s }
  - wait: 5s
  - cancel
  - fault: { call: read, is: reply-late, by: 1s }
  - until: { call: stop-job }
  - until: { commit: stop-job }
  - cancel
expect: { state: cancelled, settled: true, facts: { stop-job: 1 } }

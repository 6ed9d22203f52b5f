name: How long after a preemption does the job run again?
about: "Ask with: check FILE --only crash,pause --longest 2m"
job:
  runs: 1h
  rules: [{ on: preempted, do: resubmit }]
steps:
  - until: { state: running }
  - wait: 10m
  - end: preempted
within: { of: { executions: 1, live: 0 }, for: 30m, expect: { executions: 2 } }

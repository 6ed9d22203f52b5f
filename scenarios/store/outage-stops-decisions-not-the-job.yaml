name: While the store is down, the job runs and nothing is decided
about: The preemption is answered when the store is back.
job: { runs: 1h, rules: [{ on: preempted, do: resubmit }] }
steps:
  - until: { state: running }
  - outage: { of: store, for: 4m }
  - wait: 1m
  - expect: { state: running }
  - end: preempted
  - wait: 2m55s
  - expect: { submissions: 1, objects: 1 }
expect: { state: succeeded, submissions: 2, executions: 2, escalations: [] }

name: The last of three supervisors finishes the job
about: One dies, and another is frozen for longer than the job takes.
job: { rules: [{ on: preempted, do: resubmit }] }
world: { supervisors: 3 }
steps:
  - until: { state: running }
  - crash
  - pause: { for: 1h, supervisor: 2 }
  - end: preempted
  - wait: 20m
  - expect: { state: succeeded, settled: true }
expect: { history: [recovering, succeeded], attempts: 2, executions: 2, escalations: [] }

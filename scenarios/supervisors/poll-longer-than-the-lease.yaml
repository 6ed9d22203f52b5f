name: A supervisor that polls less often than its lease lasts keeps the job, and can miss its end
job: { rules: [{ on: failed, do: resubmit }] }
world: { supervisors: 2, poll: 30m }
steps:
  - wait: 29m
  - expect: { unattended: false, settled: false, executions: 1, live: 0 }
expect: { state: held, cause: lost }

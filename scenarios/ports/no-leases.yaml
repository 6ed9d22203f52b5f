name: With no leases, three supervisors race and the job still runs once
about: Revisions alone keep their decisions apart. Nobody owns the job, but it is not called unattended.
job: { rules: [{ on: preempted, do: resubmit, times: 3 }] }
world: { supervisors: 3, leases: false }
steps:
  - until: { state: running }
  - expect: { unattended: false }
  - end: preempted
expect: { state: succeeded, history: [recovering, succeeded], submissions: 2, executions: 2, live: 0, settled: true }

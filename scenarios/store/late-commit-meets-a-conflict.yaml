name: A commit that lands late finds that the record has moved
about: The resubmission was decided again meanwhile, and the late copy does not make a third.
job: { rules: [{ on: preempted, do: resubmit, times: 5 }] }
steps:
  - until: { state: running }
  - fault: { commit: authorize, is: request-late, by: 2m }
  - end: preempted
expect: { state: succeeded, history: [recovering, succeeded], submissions: 2, executions: 2 }

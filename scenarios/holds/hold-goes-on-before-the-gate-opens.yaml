name: A held job's gate opens only once the hold is on its object
about: The hold calls are lost for a while. An open in that time would let the job run.
world: { queueWait: 1s }
steps:
  - fault: { call: hold, is: request-lost, times: 2 }
  - hold
  - until: { lands: hold }
  - until: { commit: opening }
  - wait: 10m
  - expect: { state: held, objects: 1, executions: 0 }
  - release
expect: { state: succeeded, executions: 1, escalations: [] }

# The standby has opened the gate since, and to open it again would lift the owner's hold.
name: A supervisor that cannot renew its lease in mid-pass does not send its call
world: { supervisors: 2, queueWait: 10m }
steps:
  - until: { lands: start }
  - foreign-object
  - until: { commit: opening }
  - pause: 3m
  - wait: 2m
  - user-hold
  - wait: 1h
  - expect: { executions: 0 }
  - user-release
expect: { state: succeeded, executions: 1 }

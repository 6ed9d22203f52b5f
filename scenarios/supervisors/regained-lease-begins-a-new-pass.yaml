# Another held the lease in between and opened the gate. To open it again would lift the owner's hold.
name: A supervisor that gets its lease back in mid-pass decides afresh
world: { supervisors: 2, queueWait: 10m }
steps:
  - until: { lands: start }
  - foreign-object
  - until: { commit: opening }
  - pause: 5m
  - wait: 2m
  - user-hold
  - crash: { supervisor: 2 }
  - wait: 1h
  - expect: { executions: 0 }
  - user-release
expect: { state: succeeded, executions: 1 }

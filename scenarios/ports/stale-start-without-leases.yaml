# No renewal stands between the pause and the call, and an escalation waits behind it.
name: Without leases, a start is still not sent after its deadline
world: { leases: false }
steps:
  - foreign-object
  - until: { commit: attempt }
  - pause: 31s
expect: { state: succeeded, attempts: 2, objects: 1 }

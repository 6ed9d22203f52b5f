name: Supervisors that conflict in step starve nothing, since each conflict is another's progress
world: { supervisors: 3, leases: false }
steps:
  - until: { commit: authorize }
  - foreign-object
expect: { state: succeeded, escalations: [foreign-object] }

name: Calls that meet at the store give what they would one after the other, and the job goes on
world: { stack: slurm }
steps:
  - until: { state: running }
  - mishap: crowded-store
  - mishap: damaged-store
expect: { state: succeeded, executions: 1 }

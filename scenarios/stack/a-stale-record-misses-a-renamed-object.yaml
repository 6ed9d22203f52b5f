name: A supervisor that read the record long ago misses a renamed object, and does no harm
world: { supervisors: 2, stack: slurm }
steps:
  - pause: 1s
  - until: { call: read }
  - pause: { supervisor: 2, for: 3m }
  - until: { state: running }
  - mishap: rename
expect: { state: succeeded, executions: 1, objects: 1 }

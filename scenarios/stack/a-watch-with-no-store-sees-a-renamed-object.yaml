name: A watch with no store sees an object that was renamed
world: { stack: slurm }
steps:
  - until: { state: running }
  - mishap: rename
  - look: { with: watch, store: false }
expect: { state: succeeded }

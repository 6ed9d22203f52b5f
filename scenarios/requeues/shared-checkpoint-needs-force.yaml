name: With a shared checkpoint, a requeue must be forced
about: If the node were lost and nobody had noticed yet, it would make a second writer.
job: { checkpoint: shared }
steps:
  - until: { state: running }
  - requeue: { refused: true }
  - requeue: { force: true }
expect: { state: succeeded, objects: 1, executions: 2 }

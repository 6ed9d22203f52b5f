name: A supervisor that is killed between two statements leaves a whole record
world: { stack: slurm }
steps:
  - until: { reply: start }
  - fault: { command: sqlite, is: kills, statement: 4 }
  - wait: 1s
  - expect: { facts: { attempt: 1, reply: 0 } }
  - look: status
expect: { state: succeeded, objects: 1, settled: true }

name: A displaced supervisor that is paused as it identifies its cluster tries again a poll later
about: The second pause puts the time-out ahead of the answer.
job: { runs: 1h }
world: { stack: slurm, supervisors: 2 }
steps:
  - until: { state: running }
  - wait: 5s
  - pause: { supervisor: 1, for: 122s }
  - wait: 121.9s
  - until: { reply: acquire }
  - pause: { supervisor: 1, for: 18s }
  - wait: 1s
  - pause: { supervisor: 1, for: 5m }
expect: { state: succeeded }

name: With a private checkpoint, the successor runs beside a zombie
about: The two write to different places, so nothing waits for proof of death.
job: { runs: 3h, rules: [{ on: node-loss, do: resubmit }] }
steps:
  - until: { state: running }
  - lose-node
  - until: { executions: 2 }
  - expect: { state: running, hold: none, live: 1, zombies: 1 }
expect: { state: succeeded, history: [recovering, succeeded], escalations: [] }

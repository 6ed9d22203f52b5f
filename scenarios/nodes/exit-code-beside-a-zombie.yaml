name: An exit code is no proof of death when a task is left on another node
job: { nodes: 2, runs: 1h, checkpoint: shared, rules: [{ on: failed, exitCodes: [75], do: resubmit }] }
world: { nodeTimeout: 2m }
steps:
  - until: { state: running }
  - lose-node: { node: 2 }
  - end: { cause: failed, exitCode: 75 }
  - until: { hold: recovery }
  - wait: 10m
  - expect: { state: held, cause: failed, zombies: 1, submissions: 1 }
  - restore-node
expect: { state: succeeded, executions: 2, history: [held, recovering, succeeded] }

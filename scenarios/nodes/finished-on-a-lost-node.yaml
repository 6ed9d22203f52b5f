name: A job that finishes while its node is cut off has succeeded
about: The scheduler hears of it when the node is back.
job: { runs: 2m, rules: [{ on: node-loss, do: resubmit }] }
steps:
  - until: { state: running }
  - lose-node
  - wait: 4m
  - expect: { state: running, cause: node-loss }
  - restore-node
expect: { state: succeeded, cause: completed, submissions: 1, zombies: 0 }

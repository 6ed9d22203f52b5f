name: A job that completes behind the fence has succeeded
about: Only a kill or a lost end counts as a node loss.
job: { runs: 1h, rules: [{ on: node-loss, do: resubmit }] }
steps:
  - until: { state: running }
  - lose-node
  - fault: { call: stop, is: request-lost }
  - until: { call: stop }
  - restore-node
  - end: completed
expect: { state: succeeded, cause: completed, submissions: 1, executions: 1 }

name: The scheduler may end the object before the window does
about: The plan answers the node loss all the same.
job: { runs: 3h, nodeLossWindow: 1h, rules: [{ on: node-loss, do: resubmit }] }
steps:
  - until: { state: running }
  - lose-node
  - wait: 9m59s
  - expect: { state: running, submissions: 1 }
  - wait: 12s
  - expect: { state: recovering, submissions: 2 }
expect: { state: succeeded, executions: 2, escalations: [] }

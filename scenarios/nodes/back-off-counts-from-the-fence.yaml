name: When a fenced object is purged unseen, the back-off counts from the fence
job: { runs: 2h, rules: [{ on: node-loss, do: resubmit, after: 30m }] }
steps:
  - until: { state: running }
  - lose-node
  - until: { call: stop }
  - crash: { for: 20m }
  - wait: 29m
  - expect: { submissions: 1 }
  - wait: 2m
  - expect: { submissions: 2 }
expect: { state: succeeded }

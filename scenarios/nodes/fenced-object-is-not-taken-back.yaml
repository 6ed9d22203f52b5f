name: A fenced object that a Find left out has ended by node loss, even if it is seen again
job: { runs: 3h, rules: [{ on: node-loss, do: hold }] }
steps:
  - until: { state: running }
  - lose-node
  - until: { call: stop }
  - fault: { call: find, is: omits }
  - wait: 2m
  - expect: { state: held, cause: node-loss, facts: { hold-placed: 1, retire: 1 } }

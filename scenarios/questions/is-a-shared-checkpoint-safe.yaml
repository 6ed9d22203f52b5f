name: With a shared checkpoint, does a successor wait until the old process is dead?
about: >
  It does, unless a person overrides the wait.
  Ask with: check FILE --only lose-node,restore-node,power-off-node,end,crash,outage
job:
  runs: 1h
  checkpoint: shared
  rules: [{ on: node-loss, do: resubmit }]
steps:
  - until: { state: running }
never: { state: running, submissions: 2, zombies: { atLeast: 1 } }

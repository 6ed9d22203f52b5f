name: Can two processes of one job run at once?
about: >
  With a private checkpoint they can, since a lost node may go on running the old one.
  Ask with: check FILE --reach '{ state: running, zombies: { atLeast: 1 } }'
job:
  runs: 1h
  rules: [{ on: node-loss, do: resubmit }]
steps:
  - until: { state: running }

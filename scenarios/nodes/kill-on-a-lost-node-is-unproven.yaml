name: A kill on a lost node proves nothing about the process
about: The object ends as killed, but unproven, so a shared checkpoint still waits.
job: { runs: 3h, checkpoint: shared, rules: [{ on: [killed, node-loss], do: resubmit }] }
steps:
  - until: { state: running }
  - lose-node
  - until: { cause: node-loss }
  - emergency-stop
  - expect: { receipt: { unproven: 1, stopped: 0 } }
  - wait: 30m
  - expect: { state: held, hold: recovery, submissions: 1, zombies: 1 }
  - power-off-node
expect: { state: succeeded, submissions: 2, zombies: 0 }

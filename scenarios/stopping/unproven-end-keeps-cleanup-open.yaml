name: A cancel is not complete while the process of an ended object may live on
job: { runs: 2h, rules: [{ on: node-loss, do: hold }] }
steps:
  - until: { state: running }
  - lose-node
  - until: { hold: recovery }
  - cancel
  - expect: { zombies: 1, receipt: { cleanupComplete: false, live: 0, unproven: 1 } }

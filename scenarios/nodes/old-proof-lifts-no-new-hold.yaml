name: Proof that one process has ceased says nothing of the next
job: { runs: 5h, checkpoint: shared, rules: [{ on: node-loss, do: resubmit, times: 2 }] }
world: { supervisors: 2, leases: false }
steps:
  - crash: { supervisor: 2 }
  - until: { state: running }
  - end: node-loss
  - until: { lands: ceased }
  - pause: 30m
  - resubmit
  - restart: { supervisor: 2 }
  - until: { state: running }
  - lose-node
  - wait: 40m
  - expect: { state: held, submissions: 2, zombies: 1 }
  - cancel

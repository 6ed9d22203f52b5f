# A forced requeue left the first execution's process behind, and then the second node was lost too.
name: A successor's refusal names each node on which a process may run
job: { runs: 10h, checkpoint: shared }
world: { nodeTimeout: 2m }
steps:
  - until: { state: running }
  - lose-node
  - wait: 1m
  - requeue: { force: true }
  - until: { executions: 2 }
  - lose-node
  - until: { settled: true }
  - expect: { zombies: 2 }
  - submit: { spec: successor, because: 'from n1, n2' }

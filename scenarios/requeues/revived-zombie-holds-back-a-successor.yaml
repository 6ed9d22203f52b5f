# The requeue lands after the end, and the revived execution's node is lost before it can be stopped.
name: The zombie of a revived object holds back a successor
job: { runs: 40m, rules: [{ on: out-of-memory, do: resubmit }], checkpoint: shared }
world: { queueWait: 0s }
steps:
  - until: { state: running }
  - requeue: { force: true }
  - until: { reply: requeue, part: 1 }
  - fault: { call: requeue, is: request-late, by: 25s }
  - end: out-of-memory
  - until: { commit: retire }
  - lose-node
  - wait: 20m
  - expect: { hold: recovery, zombies: 1, objects: 1 }
  - restore-node
expect: { state: succeeded, objects: 2 }

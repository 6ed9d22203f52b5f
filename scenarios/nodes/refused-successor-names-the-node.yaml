# The scheduler has purged the object, so only the record can say where to look.
name: A successor's refusal names the node of the lost object, and the way out
job: { runs: 10h, checkpoint: shared }
steps:
  - until: { state: running }
  - wait: 15s
  - crash
  - lose-node
  - wait: 30m
  - restart
  - until: { state: held }
  - conclude: failed
  - until: { settled: true }
  - submit: { spec: successor, because: 'object 1 of job job may still write the shared checkpoint from n1: ' }
  - submit: { spec: successor, because: leave out supersedes }

# The node was seen again, so an end on it is proof of death.
name: A node that came back leaves no doubt about a later end
job: { runs: 1h, checkpoint: shared, rules: [{ on: preempted, do: resubmit }] }
steps:
  - until: { state: running }
  - lose-node
  - wait: 2m
  - restore-node
  - wait: 1m
  - end: preempted
expect: { state: succeeded, history: [recovering, succeeded], escalations: [], facts: { cessation: 0 } }

name: A job with no record cannot be held or superseded, and runs once a submit in doubt has made it
world: { submitted: false, cluster: alpha, supervisors: 2 }
steps:
  - submit: { spec: successor, because: no such job }
  - hold: { background: true }
  - wait: 5m
  - expect: { objects: 0 }
  - fault: { call: create, is: reply-lost }
  - submit
  - submit: { spec: changed, because: with another spec }
  - submit: { spec: elsewhere, because: on cluster alpha }
expect: { state: succeeded, objects: 1, hold: none }

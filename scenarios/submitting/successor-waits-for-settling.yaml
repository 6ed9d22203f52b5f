name: Only a settled job can be superseded
about: The successor's record is written once, and a second submit of it finds it there.
steps:
  - until: { state: running }
  - submit: { spec: successor, because: has not settled }
  - until: { settled: true }
  - submit: successor
  - submit: successor
expect: { state: succeeded }

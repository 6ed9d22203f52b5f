name: Submitting the same spec again changes nothing, and another spec is refused
steps:
  - until: { state: running }
  - submit
  - submit: { spec: changed, because: another spec }
expect: { state: succeeded, submissions: 1, executions: 1 }

name: A submission with a canonical object cannot be abandoned
about: Nor can one of a job that has ended.
steps:
  - until: { commit: canonical }
  - abandon: { refused: true }
  - until: { state: succeeded }
  - abandon: { refused: true }
expect: { history: [succeeded], submissions: 1, executions: 1 }

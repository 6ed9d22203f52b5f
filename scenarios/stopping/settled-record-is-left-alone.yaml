name: A cancel leaves a settled record as it is
about: Nothing is committed.
steps:
  - until: { settled: true }
  - cancel
expect: { state: succeeded, cleanup: clear, history: [succeeded], receipt: { committed: false, already: succeeded } }

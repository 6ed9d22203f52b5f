name: A supervisor may die after any decision
about: Its successor reads the record and carries on. The attempt that was never sent is the only cost.
steps:
  - until: { commit: authorize }
  - crash
  - restart
  - until: { commit: attempt }
  - crash
  - restart
  - until: { commit: canonical }
  - crash
  - restart
  - until: { commit: opening }
  - crash
  - restart
  - until: { commit: outcome }
  - crash
  - restart
  - until: { commit: settled }
  - crash
expect: { state: succeeded, history: [succeeded], attempts: 2, objects: 1, executions: 1, escalations: [] }

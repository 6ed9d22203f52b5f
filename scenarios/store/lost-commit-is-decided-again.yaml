name: A decision that never reached the store is made again
about: Each is written once in the end.
steps:
  - fault: { commit: authorize, is: request-lost }
  - fault: { commit: attempt, is: request-lost }
  - fault: { commit: canonical, is: refused }
  - fault: { commit: opening, is: request-lost }
  - fault: { commit: outcome, is: request-lost }
  - fault: { commit: settled, is: request-lost }
expect: { state: succeeded, history: [succeeded], submissions: 1, attempts: 1, executions: 1, settled: true }

name: A job runs once and succeeds
about: The record comes first. The object is made behind a closed gate, chosen as canonical, and only then opened.
steps:
  - expect: { state: pending, cause: none, submissions: 0 }
  - until: { commit: authorize }
  - expect: { submissions: 1, attempts: 0 }
  - until: { commit: attempt }
  - expect: { attempts: 1, objects: 0 }
  - until: { commit: canonical }
  - expect: { objects: 1, live: 1 }
  - until: { commit: opening }
  - wait: 59s
  - expect: { state: pending, executions: 0 }
  - wait: 2s
  - expect: { state: running, hold: none, overdue: false, cleanup: clear, unattended: false, history: [] }
  - until: { event: execution-ends }
  - wait: 11s
  - expect: { state: succeeded, settled: true }
expect: { cause: completed, cleanup: clear, history: [succeeded], attempts: 1, executions: 1, escalations: [] }

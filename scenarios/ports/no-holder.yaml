name: With no Holder, a hold is refused
about: A person is told, and the job runs.
world: { holder: false }
steps:
  - hold
  - until: { commit: hold-refused }
expect: { state: succeeded, executions: 1, escalations: [hold-refused], settled: true }

name: An administrator's hold is reported, and waited for
about: It is not the job's own hold, so the job stays pending and a person cannot release it.
steps:
  - until: { lands: open }
  - admin-hold
  - wait: 2h
  - expect: { state: pending, hold: none, executions: 0, escalations: [admin-hold] }
  - release: { refused: true }
  - admin-release
expect: { state: succeeded, history: [succeeded], executions: 1, escalations: [admin-hold] }

name: Evidence is committed again after a conflict
about: A person writes while the refusal is on its way back. Dropped, it would leave an attempt in doubt.
steps:
  - fault: { call: start, is: refused }
  - until: { call: start }
  - pause: 5s
  - hold
expect: { state: failed, cause: submit-refused, hold: none, history: [held, failed], attempts: 1, settled: true }

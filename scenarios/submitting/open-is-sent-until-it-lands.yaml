name: An open that fails is sent again
about: As long as Find shows the canonical object gated, the step is due.
steps:
  - fault: { call: open, is: request-lost, times: 2 }
  - fault: { call: open, is: refused }
  - until: { call: open, nth: 4 }
  - expect: { state: pending, executions: 0 }
expect: { state: succeeded, attempts: 1, executions: 1, escalations: [] }

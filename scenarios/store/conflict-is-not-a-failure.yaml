name: A conflict does not use up one of an operation's three tries
steps:
  - crash
  - fault: { call: read, is: refused, times: 2 }
  - fault: { commit: cancel, is: request-late, by: 1s }
  - cancel: { background: true }
  - until: { call: commit }
  - hold
  - wait: 2s
  - expect: { state: cancelled, history: [held, cancelled] }

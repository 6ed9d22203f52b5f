name: An abandoned submission's attempt earns its successor no retry
steps:
  - fault: { call: start, is: request-lost }
  - until: { call: start }
  - abandon
  - fault: { call: start, is: refused }
expect: { state: failed, cause: submit-refused, submissions: 2, attempts: 2 }

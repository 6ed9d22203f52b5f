name: A hold call in flight does not keep a cancel's clean-up open
steps:
  - fault: { call: hold, is: request-lost }
  - hold
  - until: { call: hold }
  - cancel
  - expect: { receipt: { cleanupComplete: true } }

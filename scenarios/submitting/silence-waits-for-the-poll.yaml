name: A submit that gets no answer is tried again only at the next poll
world: { poll: 30s }
steps:
  - fault: { call: start, is: request-lost, times: 3 }
  - wait: 35s
  - expect: { attempts: 1 }
  - wait: 10s
  - expect: { attempts: 2 }
expect: { attempts: 3, told: ['unresolved-submission, submission 1: no object after 10m'] }

# A request for a lease would be lost here, and would hold the start back.
name: Without leases, a slow pass has nothing to renew
world: { leases: false }
steps:
  - foreign-object
  - fault: { call: find, is: reply-late, by: 8s }
  - fault: { call: acquire, is: request-lost, optional: true }
  - wait: 9s
  - expect: { objects: 1 }
expect: { state: succeeded }

name: A duplicate is retired once, however long it takes to stop
about: Nobody is told of an admin hold on an object that is being stopped anyway.
world: { leases: false, poll: 1s }
steps:
  - fault: { call: start, is: request-late, by: 50s }
  - fault: { call: stop, is: refused, times: 6 }
  - until: { call: start, nth: 2 }
  - crash: { for: 2m }
  - until: { commit: retire }
  - admin-hold
expect: { state: succeeded, objects: 2, escalations: [], facts: { retire: 1 } }

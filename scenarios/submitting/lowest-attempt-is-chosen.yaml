name: Of several objects, that of the lowest attempt is chosen
about: The second attempt lands first, and the third lands last. One Find then shows all three.
world: { leases: false, poll: 1s }
steps:
  - fault: { call: start, is: request-late, by: 50s }
  - fault: { call: start, is: request-late, by: 30s }
  - fault: { call: start, is: request-late, by: 40s }
  - until: { call: start, nth: 3 }
  - crash: { for: 2m }
expect: { state: succeeded, objects: 3, executions: 1, facts: { canonical: 1, retire: 2 } }

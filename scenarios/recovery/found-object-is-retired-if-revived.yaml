name: An object that was once taken for lost is still retired when a late requeue revives it
job: { runs: 1h, rules: [{ on: failed, do: hold }] }
steps:
  - until: { state: running }
  - fault: { call: find, is: omits }
  - wait: 1m
  - fault: { call: requeue, part: 2, is: request-late, by: 55s }
  - requeue
  - until: { call: requeue, part: 2 }
  - end: failed
expect: { state: held, cause: failed, live: 0, facts: { retire: 1 } }

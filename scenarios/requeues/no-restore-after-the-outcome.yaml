name: An object that is revived after the outcome is stopped, and its bit is left as it is
steps:
  - until: { state: running }
  - fault: { call: requeue, part: 2, is: request-late, by: 50s }
  - requeue
  - until: { call: requeue, part: 2 }
  - end: completed
  - until: { state: succeeded }
  - crash: { for: 3m }
expect: { state: succeeded, live: 0, facts: { retire: 1, restore-call: 0 } }

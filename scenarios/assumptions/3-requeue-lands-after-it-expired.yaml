name: A requeue that lands after it has expired revives a settled job
about: No call may land later than its deadline plus the call bound, which is 1m30s here.
violates: settled-is-quiet
steps:
  - until: { state: running }
  - fault: { call: requeue, part: 2, is: request-late, by: 3m }
  - requeue
  - until: { call: requeue, part: 2 }
  - end: failed
  - wait: 2m
  - expect: { state: failed, settled: true, live: 0 }

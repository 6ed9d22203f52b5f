# The first stop times out ahead of a requeue, which cuts its pass short.
name: One duplicate's lost stop does not hold back the stop of another
job: { runs: 2h }
world: { callBound: 2m }
steps:
  - fault: { call: start, is: request-late, by: 2m, times: 2 }
  - until: { state: running }
  - crash
  - until: { objects: 3 }
  - requeue
  - fault: { call: stop, is: request-lost }
  - restart
  - until: { commit: requeue-call }
  - expect: { live: 2 }
expect: { state: succeeded, executions: 2 }

# The sweep times out and a missed deadline cuts its pass short, so the pass that follows leaves it out.
name: A job does not settle in a pass that left out its sweep
steps:
  - until: { state: running }
  - crash
  - set-requeue-bit
  - slow-stop: 20s
  - cancel
  - fault: { call: stop-job, is: request-lost }
  - restart
  - until: { commit: restore-call }
  - pause: 31s
expect: { state: cancelled, settled: true, facts: { stop-job: 1 } }

name: A stop that is left out of one pass is sent in the next
about: The stop times out and a conflict cuts its pass short, so the pass that follows gives the other steps their turn.
steps:
  - fault: { call: start, is: request-late, by: 25s }
  - fault: { call: start, is: reply-late, by: 5s }
  - hold
  - fault: { call: stop, is: request-lost }
  - until: { commit: canonical }
  - release
expect: { state: succeeded, objects: 2, executions: 1, settled: true }

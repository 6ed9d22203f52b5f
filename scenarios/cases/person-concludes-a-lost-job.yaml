name: A person states the outcome of a job that nobody saw end
about: It has run once and finished, so it must not run again.
steps:
  - until: { state: running }
  - conclude: { outcome: succeeded, because: held as lost }
  - crash
  - wait: 30m
  - restart
  - until: { state: held }
  - conclude: succeeded
expect: { state: succeeded, cause: lost, history: [held, succeeded], executions: 1, settled: true }

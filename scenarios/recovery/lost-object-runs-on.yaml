name: An object that was wrongly taken for lost is not stopped, and its successor waits
job: { runs: 1h, rules: [{ on: lost, do: resubmit }] }
steps:
  - until: { state: running }
  - wait: 1m
  - fault: { call: find, is: omits }
  - wait: 30m
  - expect: { state: recovering, submissions: 2, live: 2, executions: 1 }
expect: { state: succeeded, executions: 2, facts: { retire: 0 } }

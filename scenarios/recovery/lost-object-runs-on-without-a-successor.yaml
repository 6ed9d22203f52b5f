name: An object that was wrongly taken for lost is not stopped while its successor has no object
job: { runs: 1h, rules: [{ on: lost, do: resubmit }] }
steps:
  - until: { state: running }
  - fault: { call: find, is: omits }
  - fault: { call: start, is: busy, times: 3 }
expect: { state: succeeded, executions: 2, facts: { retire: 0 } }

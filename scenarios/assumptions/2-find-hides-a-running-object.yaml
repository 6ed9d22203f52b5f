name: A Find that leaves out a running object costs a healthy run
about: Find must show all that the scheduler knows. The object is taken for lost, replaced by the rule, and stopped.
violates: healthy-run-spared
job: { runs: 1h, rules: [{ on: lost, do: resubmit }] }
steps:
  - until: { state: running }
  - wait: 1m
  - fault: { call: find, is: omits }
expect: { state: succeeded, submissions: 2, executions: 2 }

name: A job with no rules is never unattended
about: There is no rule that goes unenforced.
steps:
  - until: { state: running }
  - crash
  - wait: 5m
  - expect: { state: running, unattended: false }
expect: { state: succeeded, executions: 1 }

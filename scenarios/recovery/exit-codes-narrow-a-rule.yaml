name: A rule with exit codes answers only those
about: Exit code 75 is retried. Exit code 1 is final, though budget is left.
job: { rules: [{ on: failed, exitCodes: [74, 75], do: resubmit, times: 5 }] }
steps:
  - until: { state: running }
  - end: { cause: failed, exitCode: 75 }
  - until: { executions: 2 }
  - end: { cause: failed, exitCode: 1 }
expect: { state: failed, cause: failed, submissions: 2, settled: true }

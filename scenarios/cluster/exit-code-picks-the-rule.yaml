name: Only the exit code that a rule names is retried
job: { rules: [{ on: failed, do: resubmit, exitCodes: [75], times: 3 }] }
steps:
  - until: { state: running }
  - end: { cause: failed, exitCode: 75 }
  - until: { executions: 2 }
  - end: { cause: failed, exitCode: 3 }
expect: { state: failed, cause: failed, submissions: 2, executions: 2, settled: true }

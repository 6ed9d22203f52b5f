name: The exit code that picked a rule still picks it after the wait for proof
job: { checkpoint: shared, rules: [{ on: node-loss, exitCodes: [75], do: resubmit }] }
steps:
  - until: { state: running }
  - end: { cause: node-loss, exitCode: 75 }
expect: { state: succeeded, history: [held, recovering, succeeded] }

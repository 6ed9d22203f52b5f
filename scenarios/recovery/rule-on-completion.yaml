name: A rule may answer a completion too
about: This runs a job three times over.
job: { rules: [{ on: completed, do: resubmit, times: 2 }] }
expect: { state: succeeded, history: [recovering, recovering, succeeded], executions: 3, settled: true }

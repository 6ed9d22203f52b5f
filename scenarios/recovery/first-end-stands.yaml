name: The first recorded end picks the rule, though the object is revived and killed
job: { rules: [{ on: failed, do: resubmit, after: 5m }] }
steps:
  - until: { state: running }
  - fault: { call: requeue, part: 2, is: request-late, by: 50s }
  - requeue
  - until: { call: requeue, part: 2 }
  - end: failed
  - until: { commit: retire }
expect: { state: succeeded, submissions: 2 }

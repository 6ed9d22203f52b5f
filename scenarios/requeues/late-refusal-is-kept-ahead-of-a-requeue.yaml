# To begin a new pass for the requeue's sake would throw the scheduler's answer away.
name: A hold's late refusal is recorded, though a requeue waits behind it
steps:
  - until: { state: running }
  - crash
  - hold
  - requeue
  - fault: { call: hold, is: reply-late, by: 8s }
  - restart
expect: { state: succeeded, executions: 2, escalations: [hold-refused], facts: { hold-call: 1 } }

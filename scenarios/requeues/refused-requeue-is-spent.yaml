name: A requeue whose first part is refused is not tried again
about: The decision to make the call spent the intent.
steps:
  - until: { state: running }
  - fault: { call: requeue, part: 1, is: refused }
  - requeue
expect: { state: succeeded, executions: 1, escalations: [], settled: true }

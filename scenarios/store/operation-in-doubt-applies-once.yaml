name: An operation whose commit is in doubt is applied once
about: The retry sees its own fact in the record, so it is neither refused nor repeated.
steps:
  - fault: { commit: hold-placed, is: reply-lost }
  - hold
  - wait: 2m
  - fault: { commit: hold-released, is: reply-lost }
  - release
  - until: { state: running }
  - fault: { commit: requeue-intent, is: reply-lost }
  - requeue
expect: { state: succeeded, history: [held, succeeded], executions: 2, escalations: [] }

name: A rule's causes share its budget
about: Two resubmissions are allowed, so the third bad end is final.
job: { rules: [{ on: [preempted, timeout], do: resubmit, times: 2 }] }
steps:
  - until: { state: running }
  - end: preempted
  - until: { executions: 2 }
  - end: timeout
  - until: { executions: 3 }
  - end: preempted
expect: { state: failed, cause: preempted, history: [recovering, recovering, failed], submissions: 3, attempts: 3 }

name: An end that no rule covers fails the job
about: The outcome carries the cause.
job: { rules: [{ on: [preempted, timeout], do: resubmit }] }
steps:
  - until: { state: running }
  - end: out-of-memory
  - wait: 11s
  - expect: { state: failed, settled: true }
expect: { cause: out-of-memory, history: [failed], submissions: 1, escalations: [] }

name: An end on a healthy node needs no further proof
about: Even with a shared checkpoint, the rule applies at once.
job: { checkpoint: shared, rules: [{ on: preempted, do: resubmit }] }
steps:
  - until: { state: running }
  - end: preempted
expect: { state: succeeded, history: [recovering, succeeded], escalations: [] }

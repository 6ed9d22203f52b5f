name: Each rule has a budget of its own
about: Spending the second rule leaves the first untouched. A rule with no budget never applies.
job:
  rules:
    - { on: preempted, do: hold, times: 0 }
    - { on: preempted, do: resubmit }
    - { on: timeout, do: resubmit }
steps:
  - until: { state: running }
  - end: timeout
  - until: { executions: 2 }
  - end: preempted
expect: { state: succeeded, history: [recovering, recovering, succeeded], executions: 3, escalations: [] }

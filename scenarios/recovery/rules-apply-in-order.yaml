name: The first rule with budget left applies
about: Retry once, then ask a person, then give up.
job:
  rules:
    - { on: failed, do: resubmit }
    - { on: failed, do: hold }
steps:
  - until: { state: running }
  - end: failed
  - until: { executions: 2 }
  - expect: { escalations: [] }
  - end: failed
  - until: { state: held }
  - resubmit
  - until: { executions: 3 }
  - end: failed
expect: { state: failed, history: [recovering, held, recovering, failed], escalations: [recovery-hold] }

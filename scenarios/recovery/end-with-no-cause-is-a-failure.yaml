name: An end that shows no cause and no nodes counts as a failure
job: { rules: [{ on: failed, do: resubmit }] }
world: { listings: terse }
steps:
  - foreign-object: { state: gated, meddled: true }
  - until: { state: running }
  - end: failed
expect: { state: succeeded, history: [recovering, succeeded], escalations: [foreign-object] }

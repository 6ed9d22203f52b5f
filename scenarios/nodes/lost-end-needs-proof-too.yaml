name: With a shared checkpoint, a lost end waits for proof of death
about: The signal can be asked about an object that was purged.
job: { checkpoint: shared, rules: [{ on: lost, do: resubmit }] }
steps:
  - until: { state: running }
  - end: failed
  - purge
  - until: { commit: cessation }
expect: { state: succeeded, history: [held, recovering, succeeded], executions: 2 }

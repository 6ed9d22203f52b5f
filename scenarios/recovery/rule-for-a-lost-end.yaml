name: A rule for a lost end resubmits at once
about: A back-off does not apply to it.
job: { rules: [{ on: lost, do: resubmit, after: 1h }] }
steps:
  - until: { state: running }
  - end: failed
  - purge
  - wait: 11s
  - expect: { state: recovering, submissions: 2 }
expect: { state: succeeded, history: [recovering, succeeded], escalations: [], settled: true }

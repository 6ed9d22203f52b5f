name: A rule's back-off delays the resubmission
about: It counts from the sight of the end, and outlasts the object, which is purged meanwhile.
job: { rules: [{ on: preempted, do: resubmit, after: 20m }] }
steps:
  - until: { state: running }
  - wait: 15s
  - end: preempted
  - until: { commit: observe }
  - wait: 19m59s
  - expect: { cause: preempted, submissions: 1, live: 0 }
  - wait: 2s
  - expect: { state: recovering, submissions: 2 }
expect: { state: succeeded, history: [recovering, succeeded], escalations: [], settled: true }

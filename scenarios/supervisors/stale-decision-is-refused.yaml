name: A decision made on an old record is refused
about: The supervisor freezes with its Find in hand, a person cancels, and the resubmission never lands.
job: { rules: [{ on: preempted, do: resubmit }] }
steps:
  - until: { state: running }
  - wait: 15s
  - end: preempted
  - until: { commit: observe }
  - pause: 20s
  - cancel
expect: { state: cancelled, history: [cancelled], submissions: 1, objects: 1, settled: true }

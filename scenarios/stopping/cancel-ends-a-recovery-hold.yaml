name: A cancel is the other answer to a recovery hold
about: The ended object has been purged by then, so it is recorded as verified stopped.
job: { rules: [{ on: failed, do: hold }] }
steps:
  - until: { state: running }
  - end: failed
  - wait: 20m
  - cancel
  - resubmit: { refused: true }
  - until: { commit: verified-stopped }
expect: { state: cancelled, hold: none, history: [held, cancelled], settled: true, escalations: [recovery-hold] }

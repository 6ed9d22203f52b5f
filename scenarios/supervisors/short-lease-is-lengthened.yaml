name: A lease that would barely outlast a sleep is taken for a poll longer
job: { rules: [{ on: failed, do: resubmit }] }
world: { lease: 14s }
steps:
  - until: { lands: acquire }
  - crash
  - wait: 23s
  - expect: { unattended: false }
  - wait: 1s
  - expect: { unattended: true }

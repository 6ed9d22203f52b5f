name: A lease that is five seconds longer than the poll is taken as it is
job: { rules: [{ on: failed, do: resubmit }] }
world: { lease: 15s }
steps:
  - until: { lands: acquire }
  - crash
  - wait: 15s
  - expect: { unattended: true }

name: A cancel spares a stranger's object
about: The receipt counts only ours.
steps:
  - until: { lands: open }
  - foreign-object
  - until: { escalations: [foreign-object] }
  - cancel
  - expect: { receipt: { cleanupComplete: true, live: 0 } }
expect: { state: cancelled, settled: true }

name: A late clean-up needs nobody, though the object has been purged meanwhile
steps:
  - until: { commit: outcome }
  - crash: { for: 1h }
expect: { settled: true, escalations: [], facts: { verified-stopped: 1 } }

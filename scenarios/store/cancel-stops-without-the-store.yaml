name: Once its cancel is committed, a person needs the store no more
steps:
  - until: { state: running }
  - crash
  - cancel: { background: true }
  - until: { commit: cancel }
  - outage: { of: store, for: 10m }
  - wait: 10s
  - expect: { live: 0, receipt: { committed: true } }

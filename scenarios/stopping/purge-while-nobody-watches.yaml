name: An object that is gone when the supervisor returns is recorded as verified stopped
about: Its absence from a Find is all the proof that there will be.
steps:
  - until: { state: running }
  - crash: { for: 20m }
  - cancel
  - until: { event: object-purged }
  - expect: { cleanup: pending, live: 0 }
  - until: { commit: verified-stopped }
expect: { state: cancelled, cleanup: clear, settled: true, escalations: [] }

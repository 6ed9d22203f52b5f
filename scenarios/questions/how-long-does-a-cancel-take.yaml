name: How long may a cancelled job go on running?
about: "Ask with: check FILE --only fault,crash,outage --longest 5m"
job: { runs: 1h }
steps:
  - until: { state: running }
  - cancel: { background: true }
within: { of: { state: cancelled }, for: 1h, expect: { live: 0 } }
finally: { state: cancelled, settled: true }

name: An emergency stop kills the object and tells the record nothing
about: It works with the store down. The supervisor later sees a kill like any other.
steps:
  - until: { state: running }
  - outage: { of: store, for: 2m }
  - emergency-stop
  - expect: { receipt: { live: 1, stopped: 0, unproven: 0 } }
  - wait: 1m
  - emergency-stop
  - expect: { history: [], live: 0, receipt: { live: 0, stopped: 1, unproven: 0 } }
expect: { state: failed, cause: killed, cleanup: clear, history: [failed], settled: true }

name: A cancel cannot change an outcome
about: The receipt names the outcome that it came after, before and after the record has settled.
steps:
  - until: { state: running }
  - end: failed
  - until: { commit: outcome }
  - crash
  - cancel
  - expect: { state: failed, receipt: { already: failed } }
  - restart
  - until: { settled: true }
  - cancel
  - expect: { receipt: { already: failed } }
expect: { state: failed, cause: failed, cleanup: clear, history: [failed] }

name: A cancel whose commit is lost is tried again
about: The receipt says committed only when it is.
steps:
  - until: { state: running }
  - fault: { commit: cancel, is: request-lost }
  - cancel
  - expect: { state: cancelled, receipt: { committed: true, already: pending } }
expect: { history: [cancelled], live: 0, settled: true }

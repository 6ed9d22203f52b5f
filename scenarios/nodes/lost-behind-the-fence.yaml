name: An object that vanishes behind the fence was lost to its node
about: Its end was never seen, but the fence explains it, so no person is asked.
job: { runs: 1h }
steps:
  - until: { state: running }
  - lose-node
  - until: { call: stop }
  - crash
  - wait: 30m
  - restart
expect: { state: failed, cause: node-loss, history: [failed], escalations: [], settled: true }

name: Nobody is told of a clean-up that is late only because no supervisor ran
world: { purgeAfter: 2h }
steps:
  - until: { commit: outcome }
  - crash: { for: 1h }
expect: { settled: true, escalations: [] }

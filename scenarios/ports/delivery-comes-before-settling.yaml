name: An escalation is delivered before the record settles
about: The Notifier fails for longer than the job takes, and the job does not wait for it.
job: { runs: 10s }
world: { queueWait: 1s }
steps:
  - fault: { call: notify, is: refused, times: 30 }
  - foreign-object
  - until: { state: succeeded }
  - wait: 30s
  - expect: { settled: false }
  - until: { commit: delivered }
expect: { escalations: [foreign-object], settled: true }

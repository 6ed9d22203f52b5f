name: With no Notifier, an escalation is only recorded
about: The record settles without its delivery.
world: { notifier: false }
steps:
  - foreign-object
expect: { state: succeeded, escalations: [foreign-object], settled: true }

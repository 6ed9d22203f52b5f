name: With no Holder, a person is told that the backend cannot hold
world: { holder: false }
steps:
  - hold
expect: { state: succeeded, told: [the backend cannot hold], facts: { hold-call: 0 } }

# The object never left its gate, so the tries before the hold still count.
name: A gate is told of at its tenth try, though an admin hold came in between
steps:
  - fault: { call: open, is: refused, times: 12 }
  - until: { facts: { opening: 5 } }
  - admin-hold
  - wait: 1m
  - admin-release
expect: { state: succeeded, escalations: [admin-hold, blocked] }

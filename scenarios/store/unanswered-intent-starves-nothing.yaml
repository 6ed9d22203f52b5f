name: A call whose intent the store never answers does not starve the steps behind it
about: Each pass that asks for the hold ends at that commit, so the pass after it leaves the hold out.
steps:
  - until: { lands: open }
  - fault: { commit: hold-call, is: reply-lost, for: 20m }
  - hold
  - foreign-object
  - wait: 45s
  - expect: { escalations: [foreign-object] }

name: An attempt whose call is already too late is not committed
steps:
  - until: { commit: authorize }
  - pause: 31s
expect: { state: succeeded, attempts: 1 }

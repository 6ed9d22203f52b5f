name: The gate of an object that an administrator holds is not opened
about: No open is even tried until their release, so the armed fault is still there to meet the first.
steps:
  - fault: { call: open, is: refused }
  - until: { lands: start }
  - admin-hold
  - wait: 10m
  - expect: { state: pending, escalations: [admin-hold] }
  - admin-release
  - until: { call: open, nth: 2 }
expect: { state: succeeded, executions: 1 }

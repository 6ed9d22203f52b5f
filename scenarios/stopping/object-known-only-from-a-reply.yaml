name: An object that no Find ever showed is verified stopped too
about: The record knows it from the reply to its submit.
steps:
  - until: { commit: reply }
  - crash
  - cancel
  - purge
  - restart
  - until: { commit: verified-stopped }
  - wait: 1s
  - expect: { settled: true }
expect: { state: cancelled, objects: 1, executions: 0 }

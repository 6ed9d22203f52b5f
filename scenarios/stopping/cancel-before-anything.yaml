name: A job that is cancelled before any supervisor sees it is never submitted
about: The record still waits for a supervisor's sweep before it settles.
steps:
  - crash
  - cancel
  - wait: 5m
  - expect: { state: cancelled, cleanup: pending, settled: false }
  - restart
expect: { cleanup: clear, submissions: 0, attempts: 0, objects: 0, settled: true, escalations: [] }

name: A stranger's object with the job's name is reported and never touched
about: It neither keeps the gate shut nor keeps the record from settling.
steps:
  - foreign-object
  - wait: 2m
  - expect: { state: running, escalations: [foreign-object] }
expect: { state: succeeded, objects: 1, executions: 1, settled: true, escalations: [foreign-object] }

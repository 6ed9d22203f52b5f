name: A requeue runs the script again in the same object
steps:
  - until: { state: running }
  - requeue
  - until: { executions: 2 }
  - expect: { state: running, live: 1, zombies: 0 }
expect: { state: succeeded, submissions: 1, objects: 1, executions: 2, escalations: [], settled: true }

name: A requeue of a waiting job takes effect once it runs
about: There is nothing to requeue before an object is chosen, or after the job has ended.
steps:
  - requeue: { refused: true }
  - until: { lands: open }
  - requeue
  - until: { commit: requeue-call }
  - expect: { state: running, executions: 1 }
  - until: { state: succeeded }
  - requeue: { refused: true }
expect: { objects: 1, executions: 2, settled: true, escalations: [] }

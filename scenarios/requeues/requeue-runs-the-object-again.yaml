name: A requeue is a new execution of the same object
about: Its three parts set the bit, requeue and clear the bit. No submission is spent, and nobody is alarmed.
job: { runs: 1h }
steps:
  - until: { state: running }
  - requeue
  - until: { lands: requeue, part: 1 }
  - until: { lands: requeue, part: 2 }
  - until: { lands: requeue, part: 3 }
  - wait: 30s
  - expect: { state: pending, live: 1, executions: 1 }
  - until: { executions: 2 }
  - requeue
expect: { state: succeeded, history: [succeeded], submissions: 1, objects: 1, executions: 3, escalations: [] }

name: A refused requeue and the restore that tidies up after it are both recorded as answered
steps:
  - until: { state: running }
  - expect: { facts: { reply: 1 } }
  - fault: { call: requeue, part: 2, is: refused }
  - requeue
  - wait: 30s
  - expect: { facts: { requeue-call: 1, restore-call: 1, reply: 3 } }
expect: { state: succeeded, executions: 1 }

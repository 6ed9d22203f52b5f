# Only the job's request changes in the Find, and a restore now could come between the two parts of its requeue.
name: A job that asks for a requeue is left alone though its bit was set already
steps:
  - until: { state: running }
  - fault: { call: restore, is: refused }
  - set-requeue-bit
  - until: { reply: restore }
  - self-requeue: { stalls: true }
  - wait: 30s
  - expect: { facts: { restore-call: 1 } }
expect: { state: succeeded, facts: { restore-call: 2 } }

# The first message was about an execution that has since run.
name: An object that is blocked again after a restart is told of again
steps:
  - until: { lands: open }
  - block
  - wait: 1m
  - unblock
  - until: { state: running }
  - requeue
  - until: { event: object-stops }
  - block
  - wait: 1m
  - unblock
expect:
  state: succeeded
  told: ['blocked, object 1: the scheduler will not start it', 'blocked, object 1 restart 1: the scheduler will not start it']

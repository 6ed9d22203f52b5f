name: A process that exits by itself while it is being stopped still ends as killed
world: { killWait: 1m }
steps:
  - until: { state: running }
  - emergency-stop
  - end: completed
expect: { state: failed, cause: killed }

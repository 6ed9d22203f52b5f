name: A submit keeps to the same deadline
about: The attempt that was overslept makes no object.
steps:
  - until: { commit: attempt }
  - pause: 31s
expect: { state: succeeded, attempts: 2, objects: 1, executions: 1 }

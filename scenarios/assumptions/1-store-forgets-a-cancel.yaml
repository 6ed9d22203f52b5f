name: A store that forgets a commit undoes a cancel
about: The store must be linearizable. The person was told that the cancel is final, and the job is submitted anyway.
violates: cancel-final
steps:
  - crash
  - cancel
  - expect: { state: cancelled, receipt: { committed: true } }
  - forget-commit
  - restart

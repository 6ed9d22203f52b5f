name: After a commit in doubt, its call is not sent
about: The attempt was written, but the supervisor cannot know that, so it makes no object.
steps:
  - fault: { commit: attempt, is: reply-lost }
expect: { state: succeeded, attempts: 2, objects: 1, executions: 1, settled: true }

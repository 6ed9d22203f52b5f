name: A person's hold passes to the next submission
about: The held object is killed, and its successor is held in turn.
job: { rules: [{ on: killed, do: resubmit }] }
steps:
  - hold
  - wait: 2m
  - emergency-stop
  - wait: 30m
  - expect: { state: held, hold: backend, submissions: 2, objects: 2, live: 1, executions: 0 }
  - release
expect: { state: succeeded, submissions: 2, executions: 1, escalations: [] }

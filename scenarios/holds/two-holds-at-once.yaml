name: With both kinds of hold, Status shows the recovery hold
about: Each is ended by its own operation.
job: { rules: [{ on: killed, do: hold }] }
steps:
  - hold
  - wait: 2m
  - emergency-stop
  - wait: 1m
  - expect: { state: held, hold: recovery, cause: killed }
  - resubmit
  - wait: 10m
  - expect: { state: held, hold: backend, submissions: 2, executions: 0 }
  - release
expect: { state: succeeded, executions: 1, escalations: [recovery-hold] }

name: An object that was stopped before anyone saw it is still the canonical one
about: Its end is the submission's end, so the plan answers it.
job: { rules: [{ on: killed, do: resubmit }] }
steps:
  - until: { lands: start }
  - crash
  - emergency-stop
  - restart
expect: { state: succeeded, history: [recovering, succeeded], attempts: 2, objects: 2, executions: 1 }

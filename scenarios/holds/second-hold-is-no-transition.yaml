name: A hold on a job that is already held adds nothing to its history
about: A person's hold joins a recovery hold, and outlasts it. The job was held all along.
job: { rules: [{ on: failed, do: hold }] }
steps:
  - until: { state: running }
  - end: failed
  - until: { hold: recovery }
  - hold
  - expect: { hold: recovery, history: [held] }
  - resubmit
  - wait: 5m
  - expect: { state: held, hold: backend, submissions: 2, executions: 1 }
  - release
expect: { state: succeeded, executions: 2 }

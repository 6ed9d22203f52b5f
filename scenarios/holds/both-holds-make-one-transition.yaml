name: The job stays held until the last of its holds has ended
job: { rules: [{ on: failed, do: hold, times: 2 }] }
steps:
  - until: { state: running }
  - end: failed
  - until: { hold: recovery }
  - hold
  - release
  - expect: { state: held, history: [held] }
  - hold
  - resubmit
  - until: { submissions: 2 }
  - cancel
expect: { history: [held, recovering, cancelled] }

name: A hold placed between a resubmit and its submission is a transition of its own
job: { rules: [{ on: failed, do: hold }] }
steps:
  - until: { state: running }
  - end: failed
  - until: { hold: recovery }
  - crash
  - resubmit
  - expect: { state: recovering }
  - hold
  - release
expect: { state: succeeded, history: [held, held, recovering, succeeded] }

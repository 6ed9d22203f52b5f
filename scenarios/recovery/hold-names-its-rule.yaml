name: A person is told which rule held the job, and again when the hold is overdue
job: { rules: [{ on: preempted, do: resubmit }, { on: timeout, do: hold, for: 20m }] }
steps:
  - until: { state: running }
  - end: timeout
expect:
  state: held
  told:
    - 'submission 1: the execution ended by timeout, and rule 2 says to hold; resubmit or cancel'
    - the recovery hold by supervisor has outlasted its 20m

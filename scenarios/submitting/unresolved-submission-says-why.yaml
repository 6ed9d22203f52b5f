# The scheduler's last answer is the person's only clue.
name: The message on a submission without an object quotes the scheduler
steps:
  - fault: { call: start, is: busy, times: 8 }
expect: { state: succeeded, told: ['no object after 10m ('] }

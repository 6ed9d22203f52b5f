name: A process that escapes the scheduler writes beside its successor
about: A stop on a healthy node must end the process. Only a lost node is known to leave zombies.
violates: single-checkpoint-writer
job: { runs: 1h, checkpoint: shared, rules: [{ on: killed, do: resubmit }] }
steps:
  - until: { state: running }
  - detach-process
  - emergency-stop

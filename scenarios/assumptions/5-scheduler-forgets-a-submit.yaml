name: A scheduler that forgets a running object gives a checkpoint two writers
about: It must not forget what it acknowledged. Knowing nothing of the object, it says that the process has ceased.
violates: single-checkpoint-writer
job: { runs: 1h, checkpoint: shared, rules: [{ on: lost, do: resubmit }] }
steps:
  - until: { state: running }
  - forget-submit

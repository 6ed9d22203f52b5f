name: An object that is listed as lost is held for a person, who is told the scheduler's words
world: { listings: wordy }
steps:
  - until: { state: running }
  - end: { cause: lost, listed: true }
  - wait: 1m
  - expect: { state: held, cause: lost, told: [its script was lost] }
  - conclude: succeeded
expect: { state: succeeded, settled: true }

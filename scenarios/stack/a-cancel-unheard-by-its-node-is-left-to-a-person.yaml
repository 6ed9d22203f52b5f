name: A kill that no node heard looks like a failed Prolog, and is left to a person
job: { runs: 1h }
world: { stack: slurm, site: { prolog: true } }
steps:
  - until: { state: running }
  - crash: { for: 12m }
  - lose-node
  - emergency-stop
  - until: { state: held }
  - conclude: failed
expect: { state: failed }

name: A watch makes a supervisor prompt, and a lost signal costs one poll
job: { runs: 1h, rules: [{ on: failed, do: resubmit, times: 2 }] }
world: { stack: slurm, poll: 45s, site: { watch: true } }
steps:
  - until: { state: running }
  - signal
  - wait: 5s
  - end: failed
  - wait: 3s
  - expect: { submissions: 2 }
  - until: { state: running }
  - wait: 5s
  - fault: { command: watch, is: request-lost }
  - end: failed
  - wait: 3s
  - expect: { submissions: 2 }
  - wait: 45s
  - expect: { submissions: 3 }

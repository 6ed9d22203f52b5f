name: A job with rules and no supervisor is unattended
about: That shows once the dead supervisor's lease has run out. A job that has ended is never unattended.
job: { runs: 1h, rules: [{ on: preempted, do: resubmit }] }
steps:
  - until: { state: running }
  - crash
  - wait: 20s
  - expect: { unattended: false }
  - wait: 41s
  - expect: { state: running, unattended: true }
  - restart
  - wait: 1s
  - expect: { unattended: false }
expect: { state: succeeded, unattended: false }

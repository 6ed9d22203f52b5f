name: A rule applies once, unless it says otherwise
about: The job is recovering from the new submission until its object runs.
job: { rules: [{ on: timeout, do: resubmit }] }
steps:
  - until: { state: running }
  - end: timeout
  - wait: 11s
  - expect: { state: recovering, submissions: 2, objects: 2, live: 1 }
  - until: { state: running }
  - expect: { cause: none, history: [recovering] }
  - end: timeout
expect: { state: failed, cause: timeout, history: [recovering, failed], executions: 2, settled: true }

name: A refused resubmission fails the job
about: The cause is the refusal, not what ended the last execution.
job: { rules: [{ on: preempted, do: resubmit, times: 3 }] }
steps:
  - until: { state: running }
  - fault: { call: start, is: refused }
  - end: preempted
expect: { state: failed, cause: submit-refused, history: [recovering, failed], attempts: 2, objects: 1, settled: true }

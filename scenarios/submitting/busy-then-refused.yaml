name: A refusal after a busy answer still fails the job
about: Busy attempts are left out of "every attempt was refused".
steps:
  - fault: { call: start, is: busy }
  - until: { reply: start }
  - fault: { call: start, is: refused }
expect: { state: failed, cause: submit-refused, attempts: 2, objects: 0, settled: true }

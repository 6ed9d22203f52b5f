name: A refusal that is recorded after the abandon does not fail the job
steps:
  - fault: { call: start, is: refused }
  - until: { lands: start }
  - pause: 20s
  - abandon
  - abandon: { because: no submission is open }
expect: { state: succeeded, submissions: 2 }

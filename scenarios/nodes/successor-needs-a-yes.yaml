# Nobody saw the object run, so the refusal has no node to name.
name: A successor is refused if the question about the old process is refused
job: { checkpoint: shared }
steps:
  - until: { lands: open }
  - wait: 15s
  - crash
  - wait: 30m
  - restart
  - until: { state: held }
  - conclude: succeeded
  - until: { settled: true }
  - fault: { call: ceased, is: refused }
  - submit: { spec: successor, because: 'the shared checkpoint: the backend does not confirm' }
  - submit: successor

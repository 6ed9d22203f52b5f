name: A busy scheduler is tried after 10s, then ever less often, up to every 5m
about: Busy attempts do not count against the three. A person is told at the unresolved age, and the attempts go on.
steps:
  - fault: { call: start, is: busy, times: 7 }
  - until: { reply: start }
  - wait: 9s
  - expect: { attempts: 1 }
  - wait: 2s
  - expect: { attempts: 2 }
  - wait: 18s
  - expect: { attempts: 2 }
  - wait: 2s
  - expect: { attempts: 3 }
  - until: { reply: start, nth: 3 }
  - wait: 4m59s
  - expect: { attempts: 6, escalations: [unresolved-submission] }
  - wait: 2s
  - expect: { attempts: 7 }
expect: { state: succeeded, history: [succeeded], submissions: 1, attempts: 8, objects: 1 }

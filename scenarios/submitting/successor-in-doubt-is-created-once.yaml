name: A successor whose creation gets no answer is recorded once, and another spec under its id is refused
steps:
  - until: { settled: true }
  - fault: { call: create, is: reply-lost }
  - submit: successor
  - submit: { spec: changed-successor, because: exists with another spec }

name: A hold call in flight on one object does not delay a hold on the next
job: { rules: [{ on: killed, do: resubmit }] }
world: { callBound: 5m, queueWait: 5m }
steps:
  - wait: 1m
  - fault: { call: hold, is: request-lost }
  - hold
  - until: { call: hold }
  - release
  - emergency-stop
  - hold
  - wait: 1m
  - expect: { submissions: 2, facts: { hold-call: 2 } }
  - release
expect: { state: succeeded }

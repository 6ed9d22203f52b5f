name: An operation asks the store three times, and then tells its person that it is unavailable
about: The simulated person tries again after a poll.
steps:
  - crash
  - fault: { call: read, is: refused, times: 2 }
  - hold: { background: true }
  - wait: 1s
  - expect: { state: held }
  - fault: { call: read, is: refused, times: 3 }
  - release: { background: true }
  - wait: 1s
  - expect: { state: held }
  - wait: 10s
  - expect: { state: pending }

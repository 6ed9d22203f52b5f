name: A Find that leaves out a running object lets a job settle too soon
about: Find must show all that the scheduler knows. The cancelled job seems to have left nothing, while it is still stopping.
violates: settled-is-quiet
world: { killWait: 4m }
steps:
  - until: { state: running }
  - cancel
  - fault: { call: find, is: omits }
  - until: { settled: true }
  - expect: { live: 1 }

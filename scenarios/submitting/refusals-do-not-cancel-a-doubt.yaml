name: One attempt in doubt keeps the job from failing
about: The job fails only if every attempt was refused, and the first may yet have made an object.
steps:
  - fault: { call: start, is: request-lost }
  - until: { call: start }
  - wait: 1s
  - fault: { call: start, is: refused, times: 2 }
expect: { state: pending, attempts: 3, objects: 0, escalations: [unresolved-submission] }

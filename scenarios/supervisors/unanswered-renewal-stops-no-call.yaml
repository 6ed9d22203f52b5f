# The store fences every commit behind the call, so it is safe to go on.
name: A call is sent though the renewal before it gets no answer
steps:
  - foreign-object
  - fault: { call: find, is: reply-late, by: 8s }
  - until: { commit: attempt }
  - fault: { call: acquire, is: request-lost }
  - wait: 11s
  - expect: { objects: 1, attempts: 1 }
expect: { state: succeeded, attempts: 1 }

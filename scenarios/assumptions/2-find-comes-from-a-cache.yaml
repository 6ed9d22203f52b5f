name: A Find from a cache lets a job settle with an object that it never saw
about: A Find must show a moment after its sending. This one still shows the empty queue from before the start.
violates: settled-is-quiet
job: { unresolvedAge: 2m }
steps:
  - until: { call: start }
  - fault: { call: find, is: stale, for: 1h }
  - fault: { call: start, is: request-late, by: 45s }
  - crash: { for: 1s }
  - until: { call: start }
  - cancel

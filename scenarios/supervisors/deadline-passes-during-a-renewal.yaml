# The deadline was still ahead when the renewal was sent.
name: A start is not sent if its deadline passes while the lease is renewed
steps:
  - foreign-object
  - fault: { call: find, is: reply-late, by: 8s }
  - until: { commit: attempt }
  - until: { call: acquire }
  - pause: 40s
expect: { state: succeeded, attempts: 2, objects: 1 }

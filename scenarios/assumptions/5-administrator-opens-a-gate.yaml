name: An administrator's release lets an object run that nobody chose
about: Nobody else may open our gates.
violates: only-canonical-runs
steps:
  - until: { lands: start }
  - admin-open

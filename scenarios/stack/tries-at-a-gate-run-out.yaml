# Listings a second apart put the two out of step, so each one's opening takes the revision from the other's escalation.
name: Supervisors that try a shut gate by turns hold an escalation up only until their tries run out
world: { supervisors: 2, leases: false, stack: slurm, site: { watch: true } }
steps:
  - fault: { call: open, is: refused, for: 5m }
  - wait: 0.41s
  - foreign-object
  - wait: 15s
  - expect: { escalations: [foreign-object, blocked] }
expect: { state: succeeded }

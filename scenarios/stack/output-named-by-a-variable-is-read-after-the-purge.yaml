name: A refused requeue is seen after the purge, though a variable named the job's output
about: Accounting keeps no paths. Without the one that SBATCH_ERROR gave, the unfinished job would have succeeded.
world: { stack: slurm, site: { accounting: true, script: variables } }
steps:
  - until: { state: running }
  - mishap: requeue-refused
  - purge
expect: { state: failed }

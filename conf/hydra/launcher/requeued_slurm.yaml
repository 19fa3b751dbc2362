defaults:
  - submitit_slurm

max_num_timeout: 5  # a job that runs out of time is requeued, and goes on from its checkpoint

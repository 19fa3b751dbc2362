# @package _global_
# One Slurm job with one GPU for each run. Add hydra.launcher.partition=NAME.
# With more nodes or tasks_per_node, and a GPU for each task, the tasks share one run.
# hydra/launcher=submitit_local tries it without a cluster.
defaults:
  - override /hydra/launcher: requeued_slurm

hydra:
  mode: MULTIRUN
  launcher:
    name: talkies
    gpus_per_node: 1
    cpus_per_task: 8
    mem_gb: 16
    timeout_min: 120

# @package _global_
# Search for the best validation metric. Give ranges as overrides: 'model.c=tag(log,interval(1,100))'
defaults:
  - override /hydra/sweeper: optuna

hydra:
  mode: MULTIRUN
  sweeper:
    direction: ${talkies.direction:${task.metric}}
    n_trials: 20
    n_jobs: 1
    max_failure_rate: 1.0  # a failed trial is passed over
    sampler:
      seed: 0

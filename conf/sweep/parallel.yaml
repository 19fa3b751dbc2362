# @package _global_
# Jobs side by side, one on each core. For classical models: neural ones would share one GPU.
defaults:
  - override /hydra/launcher: joblib

hydra:
  mode: MULTIRUN

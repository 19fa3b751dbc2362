# @package _global_
# The model that ships: seconds on a CPU.
defaults:
  - override /data: rated
  - override /task: level
  - override /model: kernel_rater

name: level_kernel

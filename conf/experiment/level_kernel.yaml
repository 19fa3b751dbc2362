# @package _global_
# Figures, words and static embeddings: seconds on a CPU.
defaults:
  - override /data: rated
  - override /task: level
  - override /model: kernel_rater

name: level_kernel

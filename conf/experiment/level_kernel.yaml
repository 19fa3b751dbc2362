# @package _global_
# Readability features, words and static embeddings: seconds on a CPU.
defaults:
  - override /data: rated
  - override /task: level
  - override /model: kernel_rater

name: level_kernel

# @package _global_
# TextTiling at the scale of chapters.
defaults:
  - segment_tiling

name: segment_novels
model:
  w: [20, 50, 120]
  k: [5, 10, 20]
  cutoff: 0  # unused where the count is given
  spacing: [3, 10]

# @package _global_
# TextTiling. It learns nothing, so it takes no training documents.
defaults:
  - override /data: segmented
  - override /task: segments
  - override /model: tiling

name: segment_tiling
data:
  most: {train: 0}

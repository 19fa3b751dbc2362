# @package _global_
# Give the runs to blend: 'model.runs=[RUN_A,RUN_B]'.
defaults:
  - override /data: segmented
  - override /task: segments
  - override /model: blend

name: segment_blend

# @package _global_
# Give the runs to blend: 'model.runs=[RUN_A,RUN_B]'.
defaults:
  - override /data: rated
  - override /task: level
  - override /model: blend_rater

name: level_blend

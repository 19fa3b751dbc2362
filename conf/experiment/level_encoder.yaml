# @package _global_
defaults:
  - override /data: rated
  - override /task: level
  - override /model: encoder_rater

name: level_encoder
trainer:
  epochs: 2
  batch_size: 8
  lr: 3e-5
  head_lr: 1e-3

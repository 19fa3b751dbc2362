# @package _global_
# A fine-tuned encoder, for a GPU.
defaults:
  - override /data: segmented
  - override /task: segments
  - override /model: encoder_segmenter

name: segment_encoder
trainer:
  epochs: 3
  batch_size: 64
  lr: 1e-4

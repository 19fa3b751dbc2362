# @package _global_
# A fine-tuned encoder that two CPU cores can train.
defaults:
  - override /data: segmented
  - override /task: segments
  - override /model: encoder_segmenter

name: segment_tiny
data:
  most: {val: 60}
model:
  encoder: google/bert_uncased_L-2_H-128_A-2
  chunk_length: 128
trainer:
  epochs: 1
  batch_size: 32
  lr: 7e-4
  head_lr: 2e-3

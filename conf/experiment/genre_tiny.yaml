# @package _global_
# A real fine-tune that two CPU cores finish within half an hour.
defaults:
  - override /model: finetuned

name: genre_tiny
model:
  encoder: google/bert_uncased_L-2_H-128_A-2
  chunk_length: 64
  chunks_per_text: 24
trainer:
  epochs: 8
  lr: 5e-4
  head_lr: 5e-3
  validate_every: 2

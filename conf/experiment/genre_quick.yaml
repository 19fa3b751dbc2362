# @package _global_
# Seconds on a CPU: a tiny encoder, meant for the sample corpus.
defaults:
  - override /model: finetuned

name: genre_quick
model:
  encoder: google/bert_uncased_L-2_H-128_A-2
  chunk_length: 128
  chunks_per_text: 2
trainer:
  max_steps: 100
  batch_size: 8
  lr: 3e-4
  head_lr: 1e-2
  validate_every: 4
  precision: fp32
task:
  bootstrap: 200

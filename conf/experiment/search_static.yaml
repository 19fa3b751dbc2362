# @package _global_
# BM25 with static embeddings, trained in a minute or two on a CPU.
defaults:
  - override /data: described
  - override /task: search
  - override /model: search

name: search_static
trainer:
  epochs: 4
  batch_size: 768
  lr: 0.015
  weight_decay: 0.0
  clip_norm: null
  precision: fp32

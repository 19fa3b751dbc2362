# @package _global_
# ModernBERT-base, for a GPU.
defaults:
  - override /model: finetuned

name: genre_modernbert
model:
  encoder: answerdotai/ModernBERT-base
  chunk_length: 512
  chunks_per_text: 4
trainer:
  epochs: 5
  lr: 5e-5

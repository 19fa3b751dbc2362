# @package _global_
# MiniLM, for a GPU.
defaults:
  - override /model: finetuned

name: genre_minilm
model:
  encoder: sentence-transformers/all-MiniLM-L6-v2
  chunk_length: 256
  chunks_per_text: 8
trainer:
  epochs: 8
  lr: 1e-4

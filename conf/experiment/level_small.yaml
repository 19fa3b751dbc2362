# @package _global_
# Two thirds of MiniLM, quantised: a part of the model that ships.
defaults:
  - level_encoder

name: level_small
model:
  encoder: sentence-transformers/all-MiniLM-L6-v2
  layers: 4
  frozen_layers: 0
  small: true
trainer:
  epochs: 3
  lr: 1.5e-4

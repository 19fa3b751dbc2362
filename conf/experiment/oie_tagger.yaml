# @package _global_
# Open information extraction, for TextTiling's model.extractor.
defaults:
  - override /data: propositions
  - override /task: propositions
  - override /model: tagger

name: oie_tagger
trainer:
  epochs: 3
  batch_size: 16
  lr: 2e-4
  head_lr: 5e-3

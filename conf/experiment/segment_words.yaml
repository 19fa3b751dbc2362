# @package _global_
# The small network that ships, which two CPU cores train in minutes.
defaults:
  - override /data: segmented
  - override /task: segments
  - override /model: word_segmenter

name: segment_words
trainer:
  epochs: 4  # with twice as many, it learns a small source by heart
  batch_size: 16
  lr: 5e-4  # of the word vectors: faster, and they learn the training texts by heart
  head_lr: 2e-3
  weight_decay: 0.1
  warmup: 0.02
  patience: null

# @package _global_
# A first pass over one-line plots, which far outnumber subtitles: data.path=other_plots.csv.gz
defaults:
  - override /data: huggingface
  - override /model: finetuned

name: genre_plots
data:
  text_column: plot
model:
  encoder: answerdotai/ModernBERT-base
  chunk_length: 64
  onnx: false
trainer:
  epochs: 3
  batch_size: 128
  lr: 5e-5
task:
  val_share: 0.03
  test_share: 0.03
  bootstrap: 100

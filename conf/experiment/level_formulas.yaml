# @package _global_
# A straight line through the classic formulas; model.figures=[flesch] takes one alone.
defaults:
  - override /data: rated
  - override /task: level
  - override /model: kernel_rater

name: level_formulas
model:
  figures: [formulas]
  encoder: null
  rbf_weight:  0
  linear_weight: 100
  term_weight: 0
  version_weight: 0

# @package _global_
# The classical study's setting: films wholly within seven genres, ten folds, no tuned thresholds.
defaults:
  - override /model: classical

name: genre_classical
data:
  within_labels: [Action, Adventure, Comedy, Crime, Drama, Romance, Thriller]
task:
  metric: micro_f1
  thresholds: model
  folds: 10
  val_share: 0

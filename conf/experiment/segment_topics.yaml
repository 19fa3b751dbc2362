# @package _global_
# TextTiling over sentence embeddings, for short dialogues and articles. Most of the data is left for test.
defaults:
  - segment_tiling

name: segment_topics
data:
  test_share: 0.8
task:
  metric: pk
model:
  representation: sentences
  centre: false
  w: 0
  k: [2, 3, 4, 6, 10]
  nested: [false, true]
  smoothing: 0
  cutoff: [-1, -0.75, -0.5, -0.25, 0, 0.25, 0.5]
  spacing: [2, 3]

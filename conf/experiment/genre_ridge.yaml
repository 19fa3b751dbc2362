# @package _global_
# Ridge regression on words and word pairs: the best lexical model.
defaults:
  - override /model: ridge

name: genre_ridge
cleaning:  # what is heard, sung or who speaks tells the genre too
  sounds: false
  lyrics: false
  speakers: false
task:
  thresholds: scaled

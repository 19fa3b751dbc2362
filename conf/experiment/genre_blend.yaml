# @package _global_
# A blend of earlier runs that were cleaned as genre_ridge is: 'model.runs=[RUN_A,RUN_B]'.
defaults:
  - override /model: blend

name: genre_blend
cleaning:  # what is heard, sung or who speaks tells the genre too
  sounds: false
  lyrics: false
  speakers: false
task:
  thresholds: scaled

# @package _global_
# The share of an excerpt's words at each level, as told by their letters.
defaults:
  - level_formulas

name: level_words
model:
  figures: []
  word_levels: ???

# @package _global_
# The gender of first names, or the level of words, from their letters.
defaults:
  - override /data: words
  - override /task: words
  - override /model: letters

name: words

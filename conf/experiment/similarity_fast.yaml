# @package _global_
# The views of a plain `talkies index`.
defaults:
  - override /data: described
  - override /task: similarity
  - override /model: views

name: similarity_fast

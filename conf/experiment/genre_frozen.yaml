# @package _global_
# Frozen MiniLM with a linear head.
defaults:
  - override /model: frozen

name: genre_frozen

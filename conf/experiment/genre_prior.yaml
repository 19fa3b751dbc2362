# @package _global_
# The trivial baseline.
defaults:
  - override /model: prior

name: genre_prior

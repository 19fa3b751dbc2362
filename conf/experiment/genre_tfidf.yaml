# @package _global_
# TF-IDF with logistic regression.
defaults:
  - override /model: tfidf

name: genre_tfidf

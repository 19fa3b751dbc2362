# @package _global_
# Who leads a film. For books, add score=EXPORT.
defaults:
  - override /data: leads
  - override /task: lead
  - override /model: lead

name: lead

# @package _global_
# One run for each w and k, to see them all on a leaderboard: +experiment=segment_tiling +sweep=tiling
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model.w: 0,10,20,50,100
      model.k: 2,4,10,20

# @package _global_
# The paper's 33 conditions: +experiment=words +sweep=names
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model.features: name1,name2,name3,name4,name5,name6,name7,name8,name9,name10,name11
      model.classifier: bayes,tree,maxent

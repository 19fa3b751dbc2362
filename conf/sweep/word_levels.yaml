# @package _global_
# The paper's 21 conditions: +experiment=words +sweep=word_levels
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model.features: word1,word2,word3,word4,word5,word6,word7
      model.classifier: bayes,tree,maxent

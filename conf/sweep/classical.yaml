# @package _global_
# The study's 36 conditions: +experiment=genre_classical +sweep=classical
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model.wordnet: none,replace
      model.idf: false,true
      model.method: binary,chain,powerset
      model.base: bayes,svm,forest

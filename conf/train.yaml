# An experiment overlays this file: `+experiment=NAME`.
defaults:
  - _self_
  - data: folder
  - task: labels
  - model: tfidf
  - trainer: default
  - override hydra/job_logging: stdout

name: run
seed: 0
data_terms: null  # a sentence for the model card: where the data is from, and on what terms
arff: false       # with model=classical, also write the features for MEKA

resume: null      # a run folder to go on with
checkpoint: null  # a checkpoint to score and export, without training
score: null       # an export to score on the corpus, without training

cleaning:
  markup: true    # tags, style overrides, HTML entities
  rolling: true   # lines that live captions repeat
  credits: true   # subtitlers' credits and adverts
  sounds: true    # [gunshot], (sighs)
  lyrics: true    # lines marked with a note or #
  dashes: true    # the dash before each speaker's line
  speakers: true  # MARY:
  ocr: true       # l'm, wiII

hydra:
  job:
    name: train
  output_subdir: null  # a run writes its own config.yaml, once it knows that the folder is free
  callbacks:
    summary:
      _target_: ${talkies.package:}.harness.sweep.Summary
  job_logging:
    root:
      level: WARNING  # of libraries
  run:
    dir: ${talkies.either:${resume},runs/${now:%Y-%m-%d_%H%M%S_%f}_${name}}
  sweep:
    dir: runs/${now:%Y-%m-%d_%H%M%S_%f}_sweep
    subdir: ${hydra.job.num}_${name}

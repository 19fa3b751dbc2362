_target_: talkies.tasks.level.LevelTask
metric: rmse
folds: null  # cross-validate over all the data
bootstrap: 500

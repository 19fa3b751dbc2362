_target_: talkies.tasks.level.LevelTask
metric: rmse
folds: null  # cross-validate over all the data
val_share: 0.15  # of the training set of each fold
bootstrap: 500

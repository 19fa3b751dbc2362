_target_: talkies.tasks.level.LevelTask
metric: rmse
bootstrap: 500

_target_: talkies.tasks.words.WordTask
metric: accuracy
folds: 10
bootstrap: 200

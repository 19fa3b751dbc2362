_target_: talkies.tasks.words.WordTask
metric: accuracy
folds: 10  # unless the table marks rows as test
bootstrap: 200

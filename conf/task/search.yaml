_target_: talkies.tasks.search.SearchTask
metric: mrr
folds: null  # cross-validate over all the data
bootstrap: 500

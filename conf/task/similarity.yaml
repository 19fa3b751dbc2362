_target_: talkies.tasks.similarity.SimilarityTask
metric: ndcg
folds: null  # cross-validate over all the data
bootstrap: 500

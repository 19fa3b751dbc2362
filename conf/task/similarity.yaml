_target_: talkies.tasks.similarity.SimilarityTask
metric: ndcg
bootstrap: 500

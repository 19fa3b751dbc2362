_target_: talkies.tasks.search.SearchTask
metric: mrr
bootstrap: 500

_target_: talkies.tasks.lead.LeadTask
metric: balanced_accuracy
folds: 10
bootstrap: 500

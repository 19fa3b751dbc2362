_target_: talkies.tasks.lead.LeadTask
metric: balanced_accuracy
folds: 10  # unless the table of leads marks rows as test
bootstrap: 500

_target_: talkies.tasks.propositions.PropositionTask
metric: f1
bootstrap: 500

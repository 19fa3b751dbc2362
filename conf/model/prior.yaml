_target_: talkies.models.prior.LabelPrior

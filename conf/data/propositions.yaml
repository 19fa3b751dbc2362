_target_: talkies.data.propositions.PropositionLoader
path: ???  # a folder with oie2016_train.conll, carb_dev.tsv and carb_test.tsv

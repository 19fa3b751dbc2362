_target_: talkies.data.corpora.propositions.load_propositions
path: ???  # a folder with oie2016_train.conll, carb_dev.tsv and carb_test.tsv

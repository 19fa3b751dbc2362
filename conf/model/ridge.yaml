_target_: talkies.models.tfidf.ridge.TfidfRidge
min_documents: 5        # rarer words are dropped; small corpora get a lower bar
min_pair_documents: 20
pair_weight: 0.7        # of word pairs against words; 0 leaves them out
idf_power: 0.6
penalty: 0.6
min_extra_ap: 0.3       # of data.extra_labels, predict those whose leave-one-out average precision reaches this
teacher: null           # an earlier run whose probabilities soften the targets
teacher_weight: 0.5

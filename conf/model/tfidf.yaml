_target_: talkies.models.tfidf.logistic.TfidfLogistic
min_documents: 5  # rarer words are dropped; small corpora get a lower bar
c: 30             # inverse strength of regularisation
balanced: true    # weigh each label's positives and negatives equally

_target_: talkies.models.classical.model.Classical
wordnet: none     # replace each lemma by the hypernyms of its first synset, or add them to it
depth: 1          # levels of hypernyms
domains: false    # with wordnet, also its topic domains
top_words: 5000   # by count
idf: true
normalise: true   # give every document the same length
select: 750       # features kept by information gain; null keeps all
method: powerset  # binary, chain or powerset
base: svm         # bayes, svm or forest
c: 1.0            # of the SVM
trees: 100

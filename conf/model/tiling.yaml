_target_: talkies.models.tiling.model.TextTiling
representation: counts  # counts, trained (word2vec on the text), pretrained (word vectors) or sentences
encoder: sentence-transformers/all-MiniLM-L6-v2  # for pretrained and sentences
extractor: null         # a run of +experiment=oie_tagger: weighs each word by the propositions that it is in
centre: true            # subtract each text's mean vector

# Each is a value, or a list to try on validation.
w: [0, 20, 50]          # words in a sequence; 0 makes each unit one
k: [2, 3, 4, 6, 10, 20] # sequences in a block
nested: false           # true averages over blocks of every size up to k, so that nearer text counts more
smoothing: [0, 1]       # gaps on each side in a moving average
cutoff: [-1, -0.5, 0, 0.5]  # a valley must be this many standard deviations deeper than the mean one
spacing: 3              # sequences between boundaries, at least

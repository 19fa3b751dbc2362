_target_: talkies.models.boundary_networks.word_model.WordModel
vocabulary: 16000
word_vectors: sentence-transformers/all-MiniLM-L6-v2  # gives the words their first vectors; null starts at random
word_width: 96
width: 128
layers: 8
window: 192       # units in a training example
dropout: 0.15
word_dropout: 0.15
balance: 0.2      # with several sources: 0 takes each at its size, and 1 repeats the small ones up to the largest

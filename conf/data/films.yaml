# The benchmark corpus, as scripts/get-films builds it.
defaults:
  - folder

path: films
ignore_genres: [Documentary, Film-Noir, Sport]  # the benchmark scores the other 19

# @package _global_
# A model in the package. scripts/build-model runs this.
defaults:
  - level_blend

name: level_shipped
data_terms: >-
  The ratings are the CLEAR corpus, by Crossley et al. and CommonLit (CC BY-NC-SA 4.0), so this model is for
  non-commercial use on the same terms. The articles are OneStopEnglish, by Vajjala and Lučić (CC BY-SA 4.0), half for
  learning and half for testing. The cuts between levels come from the benchmark's films and from Project Gutenberg's
  novels. The encoder and the word vectors come from sentence-transformers/all-MiniLM-L6-v2 (Apache 2.0).

# @package _global_
# A model in the package. scripts/build-model runs this.
defaults:
  - level_kernel

name: level_shipped
data_terms: >-
  The ratings are the CLEAR corpus, by Crossley et al. and CommonLit (CC BY-NC-SA 4.0), so this model is for
  non-commercial use on the same terms. The articles are OneStopEnglish, by Vajjala and Lučić (CC BY-SA 4.0), used
  only for testing. The cuts between levels come from the benchmark's films and from Project Gutenberg's novels. The
  word vectors started from sentence-transformers/all-MiniLM-L6-v2 (Apache 2.0).

# @package _global_
# A model in the package. scripts/build-model runs this.
defaults:
  - search_static

name: search_shipped
data_terms: >-
  The subtitles are those collected in mesutgurlek/Movie-Category-Classification-from-Subtitles. They are their
  subtitlers' work and state no terms; the model holds none of their text. The plots are IMDb's, by way of
  RaedAddala/Scraping-IMDB, and IMDb's data is for non-commercial use. The word vectors started from
  sentence-transformers/all-MiniLM-L6-v2 (Apache 2.0).

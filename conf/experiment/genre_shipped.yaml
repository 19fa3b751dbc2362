# @package _global_
# The model in the package. scripts/build-model runs this.
defaults:
  - genre_ridge
  - override /data: films

name: genre_shipped
data_terms: >-
  The subtitles are those collected in mesutgurlek/Movie-Category-Classification-from-Subtitles. They are their
  subtitlers' work and state no terms; the model holds none of their text. Genres and sub-genres are IMDb's, by way
  of RaedAddala/Scraping-IMDB, and IMDb's data is for non-commercial use. The collection has far more westerns,
  musicals and war films than the world has, and the probabilities reflect that.
data:
  extra_labels: [subgenres]
task:
  refit: true

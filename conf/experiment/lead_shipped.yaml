# @package _global_
# A model in the package. scripts/build-model runs this.
defaults:
  - lead

name: lead_shipped
data_terms: >-
  The subtitles are those collected in mesutgurlek/Movie-Category-Classification-from-Subtitles. They are their
  subtitlers' work and state no terms; the model holds none of their text. The top speakers and their genders are
  from Hanah Anderson and Matt Daniels's study of screenplays (2016), which states no terms. The first names are the
  Names Corpus of Mark Kantrowitz, with Bill Ross. The model describes fictional characters as their text presents
  them, and is not for use on real people.

_target_: talkies.data.corpora.described.load_described
path: ${talkies.sample:}  # a folder of works, with tags.csv for similarity and plots.csv for search
other_plots: null  # a table of `imdb_id,plot` for works outside the folder, which search learns from too
val_share: 0.2     # these two apply where the corpus gives no split, by a hash of each id
test_share: 0.2

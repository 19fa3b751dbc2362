_target_: talkies.data.corpora.segmented.load_segmented
path: ${talkies.sample:}  # a folder of subtitles or books, a .jsonl file, or a list of these
pause: 5.0        # seconds; a longer one between cues is a boundary
val_share: 0.2    # these two apply where the data gives no split, by a hash of each id
test_share: 0.25
val_ids: null     # regular expressions for the start of an id, which replace the split wherever they match
test_ids: null
most: {train: null, val: 120, test: null}  # documents of each source on each side, picked by a hash
adaptations: null # a table of `file,imdb_id`: keeps only the films in it, and gives each its novel

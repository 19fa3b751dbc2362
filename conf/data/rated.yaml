_target_: talkies.data.corpora.rated.load_rated
path: ???       # a table with the columns text, a rating of ease, and optionally id and split
ease_column: bt_easiness
val_share: 0.1  # these two apply where the table gives no such split, by a hash of each text
test_share: 0.2
versions: null  # a table of `article,level,text`: half may be learnt from, and half test the order of versions
works: []       # folders of films or books: the cuts between levels put a third of each form at each level

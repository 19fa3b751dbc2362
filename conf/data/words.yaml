_target_: talkies.data.word_lists.WordListLoader
path: ???  # a table of `name,gender` or `word,level`; CEFR levels are folded to three

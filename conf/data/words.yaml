_target_: talkies.data.corpora.word_lists.load_word_list
path: ???  # a table of `name,gender` or `word,level`; CEFR levels are folded to three

_target_: talkies.models.tagger.model.TaggerModel
encoder: sentence-transformers/all-MiniLM-L6-v2
chunk_length: 96  # tokens of a sentence that are read
dropout: 0.0
prefix: auto      # words before each chunk; auto knows those of e5 and nomic, and "" is none

_target_: talkies.models.views.model.ViewsModel
# The `tags` view: ridge regression from TF-IDF to tags.
min_documents: 8
pair_weight: 0.0   # of word pairs against words; they make the model five times as large
penalty: 0.25
rank: 160

spacy: false       # add the `lemmas` and `grammar` views
encoder: null      # a sentence-transformers model for the `encoder` view
contrastive: null  # one to tune for the `contrastive` view
most_chunks: 16    # of about 100 words, that those two read of each work; null reads all
chunk_length: 64   # tokens, in tuning
chunks_per_text: 8
dropout: 0.0       # null keeps the encoder's own

search: ${talkies.shipped:search}  # whose embeddings give the `meaning` view
genres: ${talkies.shipped:genres}
classifiers: []    # more runs of the labelling task, each a view named after its folder

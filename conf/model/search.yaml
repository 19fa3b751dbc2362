_target_: talkies.models.hybrid_search.model.SearchModel
encoder: sentence-transformers/all-MiniLM-L6-v2  # gives the words their first vectors
vocabulary: 24000  # stems
width: 176
penalty: 1.0       # of the ridge regression from a work's words to its plot's vector

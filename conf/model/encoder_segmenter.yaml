_target_: talkies.models.boundary_networks.encoder_model.EncoderModel
encoder: ibm-granite/granite-embedding-small-english-r2  # a Hugging Face name or a folder
init_from: null    # an earlier run of this model: replaces encoder
chunk_length: 512  # tokens in a window
dropout: 0.0       # null keeps the encoder's own
balance: 0.3       # with several sources: 0 takes each at its size, and 1 repeats the small ones up to the largest
prefix: auto       # words before each chunk; auto knows those of e5 and nomic, and "" is none

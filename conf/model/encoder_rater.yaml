_target_: talkies.models.encoder_rater.model.EncoderModel
encoder: FacebookAI/roberta-base
chunk_length: 256  # tokens of an excerpt that are read
layers: null       # N keeps only the first N layers
frozen_layers: 4   # N freezes the embeddings and the first N layers
dropout: 0.0       # dropout shifts a regression's scale between training and use
small: false       # true exports only a quantised ONNX model, which needs no torch
prefix: auto       # words before each chunk; auto knows those of e5 and nomic, and "" is none

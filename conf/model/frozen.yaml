_target_: talkies.models.chunk_encoder.frozen.FrozenEncoder
encoder: sentence-transformers/all-MiniLM-L6-v2
chunk_length: 256
max_tokens: null
max_chunks: null
c: 0.01  # inverse strength of regularisation, on standardised vectors
balanced: false
onnx: true
prefix: auto  # words before each chunk; auto knows those of e5 and nomic, and "" is none

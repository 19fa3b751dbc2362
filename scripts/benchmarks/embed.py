"""A vector for each film, from its text, as `genre_frozen` makes them, against `SentenceTransformer.encode`."""

from argparse import Namespace

import numpy as np
from sentence_transformers import SentenceTransformer
from talkies import read_file
from talkies.encoders.devices import AUTOCAST_TYPES, choose_precision
from talkies.encoders.encoder import SentenceEncoder
from talkies.encoders.runtime import Runtime
from talkies.encoders.tokens import token_step
from talkies.features.excerpts import excerpts
from talkies.features.word_vectors import unit_length
from talkies.models.chunk_encoder.network import Head
from talkies.models.chunk_encoder.predictor import ChunkedPredictor
from talkies.models.chunk_encoder.torch_engine import TorchEngine
from talkies.parallel import BATCH_SIZE

from .hardware import DEVICE, HAS_GPU, WHERE
from .timing import call_seconds

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
CHUNK_TOKENS = 256
CHUNK_WORDS = 160  # nearly all of which fit that many tokens


def run(options: Namespace) -> None:
    files = sorted(options.data.rglob("*.srt"))[: options.films or (None if HAS_GPU else 24)]
    texts = [read_file(file).text for file in files]
    precision = choose_precision("auto", DEVICE)  # the fastest that the hardware has, for both sides
    encoder = SentenceEncoder(ENCODER).place(Runtime(str(DEVICE), precision=precision))
    tokenizer, chunking = encoder.tokenizer_and_chunking(CHUNK_TOKENS)
    predictor = ChunkedPredictor(tokenizer, chunking, TorchEngine(encoder, Head(encoder.width, 1, "mean")))
    model = SentenceTransformer(ENCODER, device=str(DEVICE), model_kwargs={"dtype": AUTOCAST_TYPES.get(precision)})
    vectors = {}

    def ours() -> None:
        token_step.cache_clear()  # each round starts with no word remembered
        batches = (token_step(tokenizer).compute(texts[i : i + BATCH_SIZE]) for i in range(0, len(texts), BATCH_SIZE))
        vectors["ours"] = [chunks.mean(0) for rows in batches for chunks in predictor.chunk_vectors(rows)]

    def peer(batch_size: int) -> None:
        chunks = [excerpts(text, CHUNK_WORDS, None) for text in texts]
        encoded = model.encode([c for some in chunks for c in some], batch_size=batch_size, convert_to_tensor=True)
        vectors["peer"] = [part.mean(0).numpy() for part in encoded.float().cpu().split(list(map(len, chunks)))]

    racers = {"talkies": ours}
    for size in (256, 1024) if HAS_GPU else (8, 32):
        racers[f"SentenceTransformer.encode, batches of {size}"] = lambda size=size: peer(size)
    seconds = {name: min(call_seconds(embed, 2)) for name, embed in racers.items()}
    print(f"\nEmbedding {len(texts):,} films with MiniLM on {WHERE} in {precision} (best of 2)")
    for name, best in seconds.items():
        print(f"  {name:<44}{best:6.1f} s  {best / seconds['talkies']:.2f}x the first")
    a, b = (unit_length(np.array(side) - np.mean(side, 0)) for side in vectors.values())
    print(f"  The two sides' centred vectors have a mean cosine of {(a * b).sum(1).mean():.3f}.")

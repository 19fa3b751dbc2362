"""Vectors from sentence-transformers models."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ..data.fingerprints import code_fingerprint, fingerprint
from ..features.word_vectors import WordVectors, unit_length
from ..features.words import hash_words

_ENGLISH_WORDS = 30_000


class SentenceVectors:
    """torch is imported when the model is first used."""

    def __init__(self, name: str | Path, device: str = "auto") -> None:
        self.name, self.device = name, device

    @cached_property
    def model(self) -> Any:
        from sentence_transformers import SentenceTransformer

        from .devices import choose_device
        from .encoders import from_hub

        return from_hub(SentenceTransformer, self.name, device=str(choose_device(self.device))).eval()

    @cached_property
    def fingerprint(self) -> str:
        from .encoders import weights_fingerprint

        return weights_fingerprint(self.model)

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """[texts, width], of length 1."""
        from .devices import inferring

        places = {text: i for i, text in enumerate(dict.fromkeys(texts))}  # "Yes." is said many times
        with inferring(self.model.device):
            batch_size = 32 if self.model.device.type == "cpu" else 512
            vectors = self.model.encode(list(places), batch_size=batch_size, convert_to_tensor=True)
        return unit_length(vectors.float().cpu().numpy())[[places[text] for text in texts]]

    def save(self, folder: Path) -> None:
        self.model.save(str(folder), create_model_card=False)

    def distilled(self, words: Sequence[str], width: int) -> np.ndarray:
        """Static embeddings, as model2vec makes them: each word encoded alone, then the principal components."""
        import pyarrow as pa

        from ..data.cache import cached_table

        def encode() -> list[pa.RecordBatch]:
            return [pa.record_batch({"value": self(words).ravel()})]

        key = fingerprint(self.fingerprint, list(words), code_fingerprint(__file__))
        vectors = cached_table("distilled", key, encode)["value"].to_numpy().reshape(len(words), -1)
        centred = vectors - vectors.mean(0)
        axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :width]
        return unit_length(np.pad(centred @ axes, ((0, 0), (0, width - axes.shape[1]))))

    def english_vectors(self, width: int, smoothing: float) -> WordVectors:
        """Of the commonest words. Those more frequent than `smoothing` are shortened, as in Arora et al.'s SIF."""
        from wordfreq import top_n_list, word_frequency

        words = [word for word in top_n_list("en", _ENGLISH_WORDS) if word.isalpha()]
        weights = np.array([smoothing / (smoothing + word_frequency(word, "en")) for word in words])
        return WordVectors.quantised(
            hash_words(map(str.encode, words)), self.distilled(words, width) * weights[:, None]
        )

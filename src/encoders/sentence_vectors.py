"""Vectors from sentence-transformers models."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ..data.fingerprints import code_fingerprint, fingerprint
from ..features.word_vectors import WordVectors, unit_length
from ..features.words import hash_words
from .prefixes import text_prefix
from .runtime import Runtime

_ENGLISH_WORDS = 30_000


class SentenceVectors:
    """torch is imported when the model is first used."""

    def __init__(self, name: str | Path, runtime: Runtime, prefix: str = "auto") -> None:
        self.name = name
        self.runtime = runtime
        self.prefix = text_prefix(prefix, name)

    @cached_property
    def model(self) -> Any:
        from sentence_transformers import SentenceTransformer

        from .devices import choose_device
        from .loading import from_hub

        model = from_hub(SentenceTransformer, self.name, device="cpu")
        if self.prefix:  # as its default prompt, it is saved with the model
            model.prompts["prefix"] = self.prefix
            model.default_prompt_name = "prefix"
        return model.to(choose_device(self.runtime.device)).eval()

    @property
    def prompt(self) -> str:
        """What the model puts before each text: our prefix, or its own."""
        return self.model.prompts.get(self.model.default_prompt_name) or ""

    @cached_property
    def fingerprint(self) -> str:
        from .loading import weights_fingerprint

        return fingerprint(weights_fingerprint(self.model), self.prompt, self.runtime.precision)

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """[texts, width], of length 1."""
        from .devices import inferring

        places = {text: i for i, text in enumerate(dict.fromkeys(texts))}  # "Yes." is said many times
        with inferring(self.model.device, self.runtime.precision):
            vectors = self._encode(list(places), 32 if self.model.device.type == "cpu" else 512)
        return unit_length(vectors.float().cpu().numpy())[[places[text] for text in texts]]

    def _encode(self, texts: list[str], batch_size: int) -> Any:
        from .devices import is_out_of_memory

        try:
            return self.model.encode(texts, batch_size=batch_size, convert_to_tensor=True)
        except (MemoryError, RuntimeError) as error:
            if batch_size == 1 or not is_out_of_memory(error):
                raise
        return self._encode(texts, batch_size // 2)

    def save(self, folder: Path) -> None:
        self.model.save(str(folder), create_model_card=False)

    def distilled(self, words: Sequence[str], width: int) -> np.ndarray:
        """Static embeddings, as model2vec makes them: each word encoded alone, then the principal components."""
        import pyarrow as pa

        from ..data.cache.results import cached_table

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

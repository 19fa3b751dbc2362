"""Predict a work's tags from its words. The tags are few for each film, so the weights have low rank."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...features.tfidf import Tfidf
from ...features.words import term_step

_SHARPNESS = 1.35  # above 1, the few likely tags outweigh the many faint ones


@dataclass
class TagPredictor:
    tfidf: Tfidf
    weights: np.ndarray  # int8 [terms, rank]
    basis: np.ndarray  # [rank, tags]
    bias: np.ndarray
    names: np.ndarray

    def __call__(self, texts: list[str]) -> np.ndarray:
        """[texts, tags], from 0 up."""
        vectors = map(self.tfidf.vector, term_step(self.tfidf.pair_length > 0).compute(texts))
        reduced = (values @ self.weights.take(columns, 0).astype(np.float32) for columns, values in vectors)
        # One text at a time: a product of matrices rounds a row differently among other rows.
        return (np.stack([row @ self.basis for row in reduced]) + self.bias).clip(0) ** _SHARPNESS

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **vars(self.tfidf), **{n: value for n, value in vars(self).items() if n != "tfidf"})

    @classmethod
    def load(cls, path: Path) -> "TagPredictor":
        with np.load(path) as saved:
            return cls(Tfidf.stored(saved), saved["weights"], saved["basis"], saved["bias"], saved["names"])

"""Static embeddings: one vector for each word, in plain numpy."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..data.lookup import look_up


@dataclass(frozen=True)
class WordVectors:
    terms: np.ndarray  # sorted hashes
    values: np.ndarray  # int8 [terms, width]
    scales: np.ndarray  # [terms]

    @classmethod
    def quantised(cls, terms: np.ndarray, vectors: np.ndarray) -> "WordVectors":
        terms, rows = np.unique(terms, return_index=True)
        scales = (np.abs(vectors[rows]).max(1) / 127 + 1e-12).astype(np.float32)
        return cls(terms, np.rint(vectors[rows] / scales[:, None]).astype(np.int8), scales)

    @classmethod
    def stored(cls, arrays: Mapping[str, np.ndarray]) -> "WordVectors":
        return cls(arrays["terms"], arrays["values"], arrays["scales"])

    def of(self, terms: np.ndarray) -> np.ndarray:
        """[terms, width], with zeros for unknown ones."""
        places, known = look_up(self.terms, terms)
        return self.values[places] * (self.scales[places] * known)[:, None]


def unit_length(vectors: np.ndarray) -> np.ndarray:
    """A zero vector stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def sums_by_group(vectors: np.ndarray, groups: np.ndarray, n_groups: int) -> np.ndarray:
    """[n_groups, width]. `groups` must be in order."""
    sums = np.zeros((n_groups, vectors.shape[1]), np.float32)
    if len(groups):
        starts = np.flatnonzero(np.diff(groups, prepend=-1))
        sums[groups[starts]] = np.add.reduceat(vectors, starts)
    return sums

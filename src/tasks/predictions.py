"""A model's answers for a set of documents, beside the truth."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Predictions:
    ids: list[str]
    labels: list[str]
    probabilities: np.ndarray  # [documents, labels], as are the next two
    chosen: np.ndarray
    truth: np.ndarray

    @classmethod
    def pooled(cls, folds: Sequence["Predictions"]) -> "Predictions":
        arrays = (
            np.concatenate([getattr(fold, name) for fold in folds]) for name in ("probabilities", "chosen", "truth")
        )
        return cls([id for fold in folds for id in fold.ids], folds[0].labels, *arrays)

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

    def with_missed(self, labels: list[str], truth: np.ndarray) -> "Predictions":
        """With more labels, which the model never gives."""
        return Predictions(
            self.ids,
            self.labels + labels,
            np.hstack([self.probabilities, np.zeros(truth.shape)]),
            np.hstack([self.chosen, np.zeros_like(truth)]),
            np.hstack([self.truth, truth]),
        )

    @classmethod
    def pooled(cls, folds: Sequence["Predictions"]) -> "Predictions":
        arrays = (
            np.concatenate([getattr(fold, name) for fold in folds]) for name in ("probabilities", "chosen", "truth")
        )
        return cls([id for fold in folds for id in fold.ids], folds[0].labels, *arrays)

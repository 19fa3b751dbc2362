"""What a model of difficulty is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..protocols import Exportable


class Rater(Exportable, Protocol):
    def rate(self, texts: list[str]) -> np.ndarray:
        """The difficulty of each excerpt."""


@dataclass(frozen=True)
class RatingProblem:
    texts: list[str]
    difficulty: np.ndarray
    versions: list[list[str]]  # of each of some articles, easiest first, with a sentence a line
    val_texts: list[str]
    validate: Callable[[np.ndarray], dict[str, float]]  # scores ratings of the validation texts

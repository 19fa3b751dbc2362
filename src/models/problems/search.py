"""What a search model is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ...data.cache.stored import StoredTexts


@dataclass(frozen=True)
class SearchProblem:
    texts: StoredTexts  # the training works that have a plot
    plots: list[str]
    other_plots: list[str]
    collection: StoredTexts  # everything that is searched, without its plots
    queries: list[tuple[str, int]]  # for validation: a plot, and its work's place in the collection
    validate: Callable[[Sequence[np.ndarray]], dict[str, float]]  # scores a ranking for each of those

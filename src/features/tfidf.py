"""TF-IDF vectors from term counts. Plain numpy, since inference uses it too."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np

from ..data.texts import Row
from ..errors import TalkiesError


@dataclass
class Tfidf:
    terms: list[str]
    idf: np.ndarray

    @classmethod
    def fit(cls, rows: Sequence[Row], min_documents: int) -> "Tfidf":
        documents: Counter[str] = Counter()
        for row in rows:
            documents.update(row["terms"])
        # In a small corpus even the telling words are rare.
        least = min(min_documents, 1 + len(rows) // 100)
        terms = sorted(term for term, count in documents.items() if count >= least)
        if not terms:
            raise TalkiesError(f"No word is in {least} or more training documents.")
        frequency = np.array([documents[term] for term in terms])
        return cls(terms, (np.log((1 + len(rows)) / (1 + frequency)) + 1).astype(np.float32))

    @cached_property
    def _column_of(self) -> dict[str, int]:
        return dict(zip(self.terms, range(len(self.terms)), strict=True))

    def vector(self, row: Row) -> tuple[np.ndarray, np.ndarray]:
        """The columns and values of a sparse unit vector, with sublinear term frequency."""
        columns = np.fromiter(map(self._column_of.get, row["terms"], repeat(-1)), np.int32)
        known = columns >= 0
        values = (1 + np.log(np.asarray(row["counts"], np.float32)[known])) * self.idf[columns[known]]
        return columns[known], values / max(np.linalg.norm(values), 1e-12)

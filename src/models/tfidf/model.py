"""Fit TF-IDF with logistic regression."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ...data.texts import Row
from ...features.tfidf import Tfidf
from ...features.words import WORD_COUNTS
from ..logistic import fit_logistic
from ..protocols import LabelProblem, Run
from .predictor import TfidfPredictor


@dataclass
class TfidfLogistic:
    min_documents: int
    c: float
    balanced: bool

    def fit(self, problem: LabelProblem, run: Run) -> TfidfPredictor:
        rows = problem.texts.derive(WORD_COUNTS)
        tfidf = Tfidf.fit(rows, self.min_documents)
        return TfidfPredictor(tfidf, *fit_logistic(tfidf_matrix(tfidf, rows), problem.truth, self.c, self.balanced))


def tfidf_matrix(tfidf: Tfidf, rows: Sequence[Row]) -> sparse.csr_matrix:
    columns, values = zip(*map(tfidf.vector, rows), strict=True)
    ends = np.cumsum([0, *map(len, columns)])
    matrix = sparse.csr_matrix((np.concatenate(values), np.concatenate(columns), ends), (len(rows), len(tfidf.terms)))
    return matrix.sorted_indices()

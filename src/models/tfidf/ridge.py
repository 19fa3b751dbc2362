"""Fit ridge regression on words and word pairs.

With far fewer texts than terms it is solved exactly, for all labels at once. The same solution gives each
text's leave-one-out score, so even a rare label is calibrated on the whole training set.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg, sparse

from ...errors import TalkiesError
from ...features.tfidf import Tfidf
from ...features.words import term_step
from ..calibration import fit_platt
from ..gram import gram
from ..protocols import LabelProblem, Run
from ..teaching import soft_targets
from .predictor import TfidfPredictor

MAX_TEXTS = 20_000  # memory grows with the square of this


@dataclass
class TfidfRidge:
    """`conf/model/ridge.yaml` explains the settings."""

    min_documents: int
    min_pair_documents: int
    pair_weight: float
    idf_power: float
    penalty: float
    min_extra_ap: float
    teacher: str | None
    teacher_weight: float

    def fit(self, problem: LabelProblem, run: Run) -> TfidfPredictor:
        if len(problem.truth) > MAX_TEXTS:
            raise TalkiesError(f"model=ridge takes up to {MAX_TEXTS:,} training texts. Use model=tfidf for more.")
        rows = problem.texts.derive(term_step(pairs=self.pair_weight > 0))
        tfidf = Tfidf.fit(rows, self.min_documents, self.idf_power, self.min_pair_documents)
        tfidf = replace(tfidf, pair_length=self.pair_weight**0.5)
        features = tfidf.matrix(rows)
        truth, n_labels = np.hstack([problem.truth, problem.extra_truth]), len(problem.labels)
        targets = np.hstack([soft_targets(problem, run, self.teacher, self.teacher_weight), problem.extra_truth])
        dual, left_out = solve_ridge(features, targets, self.penalty)

        useful = [
            i
            for i, label in enumerate(zip(problem.extra_truth.T, left_out.T[n_labels:], strict=True))
            if self._is_useful(*label)
        ]
        kept = [*range(n_labels), *(n_labels + i for i in useful)]
        slopes, offsets = np.array([fit_platt(left_out[:, i], truth[:, i]) for i in kept]).T
        weights, bias = features.T @ dual[:, kept] * slopes, dual[:, kept].sum(0) * slopes + offsets
        return TfidfPredictor.quantised(tfidf, weights, bias, [problem.extra_labels[i] for i in useful])

    def _is_useful(self, truth: np.ndarray, scores: np.ndarray) -> bool:
        from sklearn.metrics import average_precision_score

        return average_precision_score(truth, scores) >= self.min_extra_ap


def solve_ridge(features: sparse.csr_matrix, targets: np.ndarray, penalty: float) -> tuple[np.ndarray, np.ndarray]:
    """Each text's weight in the solution, and its prediction by a model fitted without it."""
    kernel = gram(features).astype(np.float64)
    kernel[np.diag_indices_from(kernel)] += penalty
    inverse = linalg.inv(kernel, overwrite_a=True)
    dual = inverse @ targets
    return dual, targets - dual / np.diag(inverse)[:, None]

"""Fit TF-IDF with logistic regression."""

from dataclasses import dataclass

from ...features.tfidf import Tfidf
from ...features.words import term_step
from ...linear.logistic import fit_logistic
from ...settings import Amount, Count
from ..problems.labels import LabelProblem
from ..protocols import Run
from .predictor import TfidfPredictor


@dataclass
class TfidfLogistic:
    min_documents: Count
    c: Amount
    balanced: bool
    cheap_to_fit = True

    def fit(self, problem: LabelProblem, run: Run) -> TfidfPredictor:
        rows = problem.texts.derive(term_step(pairs=False))
        tfidf = Tfidf.fit(rows, self.min_documents, idf_power=1)
        weights, bias = fit_logistic(tfidf.matrix(rows), problem.truth, self.c, self.balanced)
        return TfidfPredictor.quantised(tfidf, weights, bias)

"""Fit the classical pipeline. Everything in it is learnt from the training texts, and so inside each fold."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from joblib import Parallel, delayed

from ...errors import check_choice
from ...features.lemmas import LemmaTerms
from ...features.selection import information_gain
from ...features.tfidf import Tfidf
from ...settings import Amount, Count
from ..problems.labels import LabelProblem
from ..protocols import Run
from .fitting import fit_learner
from .joint import with_labels
from .predictor import ClassicalPredictor


@dataclass
class Classical:
    """`conf/model/classical.yaml` explains the settings."""

    wordnet: str
    depth: Count
    domains: bool
    top_words: Count
    idf: bool
    normalise: bool
    select: Count | None
    method: str
    base: str
    c: Amount
    trees: Count

    def __post_init__(self) -> None:
        check_choice("model.method", self.method, ["binary", "chain", "powerset"])
        check_choice("model.base", self.base, ["bayes", "svm", "forest"])

    def fit(self, problem: LabelProblem, run: Run) -> ClassicalPredictor:
        terms = LemmaTerms(self.wordnet, self.depth, self.domains)
        truth = problem.truth
        rows = list(problem.texts.derive(terms.hashed))
        tfidf = replace(Tfidf.fit(rows, 1, int(self.idf), max_terms=self.top_words), sublinear=False, length=0)
        if self.normalise:  # to the average length, as WEKA does, which keeps values on the scale of counts
            tfidf.length = float(np.mean([np.linalg.norm(tfidf.vector(row)[1]) for row in rows]))
        features = tfidf.matrix(rows).toarray()
        selected = np.sort(np.argsort(-information_gain(features, truth), kind="stable")[: self.select])
        features = features[:, selected]

        label_sets, classes = np.unique(truth, axis=0, return_inverse=True)
        if self.method == "powerset":
            # A learner has at least two classes, so a lone label set is written twice.
            subproblems = [(features, classes)]
            label_sets = np.resize(label_sets, (max(len(label_sets), 2), truth.shape[1]))
        else:
            subproblems = [
                (with_labels(features, truth[:, :i]) if self.method == "chain" else features, truth[:, i].astype(int))
                for i in range(truth.shape[1])
            ]
        fit = delayed(partial(fit_learner, self.base, c=self.c, trees=self.trees, seed=run.seed))
        # liblinear's solver draws from one global generator, so only forests may be fitted side by side.
        learners = Parallel(-1 if self.base == "forest" else 1, prefer="threads")(fit(*each) for each in subproblems)
        return ClassicalPredictor(terms, tfidf, selected, self.method, learners, label_sets)

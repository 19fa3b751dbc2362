"""Fit naive Bayes, a decision tree or maximum entropy to the features of words."""

from dataclasses import dataclass

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.tree import DecisionTreeClassifier

from ...errors import check_choice
from ...features.letters import FEATURE_SETS
from ...settings import Amount
from ..problems.words import WordProblem
from ..protocols import Run
from .predictor import LetterClassifier

_SMOOTHING = 0.5  # as in NLTK, which the paper used
_INFORMATIVE = 5


@dataclass
class LetterModel:
    features: str
    classifier: str
    c: Amount

    def __post_init__(self) -> None:
        check_choice("model.features", self.features, FEATURE_SETS)
        check_choice("model.classifier", self.classifier, ["bayes", "tree", "maxent"])

    def fit(self, problem: WordProblem, run: Run) -> LetterClassifier:
        classes = problem.classes
        vectoriser = CountVectorizer(analyzer=lambda word: FEATURE_SETS[self.features](word.lower()), binary=True)
        table = vectoriser.fit_transform(problem.words)
        tree = np.zeros((0, 3), np.int32)
        features = vectoriser.get_feature_names_out().tolist()
        bayes = MultinomialNB(alpha=_SMOOTHING).fit(table, classes)
        if self.classifier == "bayes":
            values = np.vstack([bayes.feature_log_prob_.T, bayes.class_log_prior_])
        elif self.classifier == "maxent":
            fitted = LogisticRegression(C=self.c, max_iter=500).fit(table, classes)
            values = np.vstack([fitted.coef_.T, fitted.intercept_])
            values = np.hstack([-values, values]) / 2 if values.shape[1] == 1 else values
        else:
            nodes = DecisionTreeClassifier(min_samples_leaf=3, random_state=run.seed).fit(table, classes).tree_
            values = nodes.value[:, 0]
            tree = np.stack([nodes.feature, nodes.children_left, nodes.children_right], 1)
        run.notes["informative"] = _informative(bayes, features)
        return LetterClassifier(self.features, bayes.classes_.tolist(), features, values.astype(np.float32), tree)


def _informative(bayes: MultinomialNB, features: list[str]) -> list[str]:
    """The features whose rates differ most between two classes."""
    rates = (bayes.feature_count_ + _SMOOTHING) / (bayes.class_count_[:, None] + 2 * _SMOOTHING)
    ratios = rates.max(0) / rates.min(0)
    highest = bayes.classes_[rates.argmax(0)]
    lowest = bayes.classes_[rates.argmin(0)]
    return [
        f"{features[i]} ({highest[i]} {ratios[i]:.0f} to 1 {lowest[i]})" for i in np.argsort(-ratios)[:_INFORMATIVE]
    ]

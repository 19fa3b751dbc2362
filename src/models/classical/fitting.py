"""Fit a base learner with scikit-learn, and take its arrays."""

import warnings

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from .learners import Forest, Learner, Softmax

# An SVM has margins, not probabilities. This slope puts a text on the margin at 95%.
_LOGIT_PER_MARGIN = 3.0


def fit_learner(base: str, features: np.ndarray, classes: np.ndarray, c: float, trees: int, seed: int) -> Learner:
    """`classes` counts from 0 with none left out, or else is a label that is the same in every text."""
    if (classes == classes[0]).all():
        return Softmax(np.zeros((features.shape[1], 2)), 20.0 * (np.arange(2) == classes[0]))
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # that a powerset has many classes
        if base == "forest":
            return forest_arrays(RandomForestClassifier(trees, random_state=seed).fit(features, classes))
        if base == "bayes":
            bayes = MultinomialNB(alpha=0.1).fit(features, classes)
            return Softmax(bayes.feature_log_prob_.T, bayes.class_log_prior_)
        # Standardised, every term has the same weight, however rare it is.
        centre = features.mean(0)
        spread = features.std(0) * features.shape[1] ** 0.5 + 1e-9
        svm = LinearSVC(C=c, dual=True, tol=1e-2, random_state=seed).fit((features - centre) / spread, classes)
    weights = svm.coef_.T / spread[:, None]
    bias = _LOGIT_PER_MARGIN * (svm.intercept_ - centre @ weights)
    weights = _LOGIT_PER_MARGIN * weights
    if len(bias) == 1:  # with two classes there is one margin, and the first class's logit is 0
        return Softmax(weights * [0, 1], bias * [0, 1])
    return Softmax(weights, bias)


def forest_arrays(forest: RandomForestClassifier) -> Forest:
    trees = [estimator.tree_ for estimator in forest.estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in trees)])[:-1]
    children = [np.stack([tree.children_left, tree.children_right], axis=1) for tree in trees]
    return Forest(
        roots,
        np.concatenate([tree.feature for tree in trees]),
        np.concatenate([tree.threshold for tree in trees]),
        np.concatenate([np.where(pairs < 0, -1, pairs + root) for pairs, root in zip(children, roots, strict=True)]),
        np.concatenate([tree.value[:, 0] for tree in trees], dtype=np.float32),
    )

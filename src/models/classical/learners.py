"""Fitted multi-class learners as plain arrays, so that an export needs no pickle."""

from dataclasses import dataclass

import numpy as np

_ROWS_AT_ONCE = 2048


@dataclass
class Softmax:
    """Naive Bayes, or a linear SVM."""

    weights: np.ndarray  # [features, classes]
    bias: np.ndarray

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        logits = features @ self.weights + self.bias
        odds = np.exp(logits - logits.max(1, keepdims=True))
        return odds / odds.sum(1, keepdims=True)


@dataclass
class Forest:
    """The nodes of all trees in one table. A leaf has no children, which is written as -1."""

    roots: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    children: np.ndarray  # [nodes, 2]
    shares: np.ndarray  # [nodes, classes]: class probabilities. The field names are keys in an export

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        return np.concatenate(
            [self._descend(features[i : i + _ROWS_AT_ONCE]) for i in range(0, len(features), _ROWS_AT_ONCE)]
        )

    def _descend(self, features: np.ndarray) -> np.ndarray:
        nodes = np.tile(self.roots, len(features))  # one walker for each row and tree
        walking = np.arange(len(nodes))
        while len(walking):
            walking = walking[self.children[nodes[walking], 0] >= 0]
            at = nodes[walking]
            goes_right = features[walking // len(self.roots), self.feature[at]] > self.threshold[at]
            nodes[walking] = self.children[at, goes_right.view(np.int8)]
        return self.shares[nodes].reshape(len(features), len(self.roots), -1).mean(1)


Learner = Softmax | Forest

"""One scikit-learn logistic regression for each label, as plain weights."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from ..errors import TalkiesError
from ..progress import progress
from .calibration import logit, smoothed_priors


def fit_logistic(features: Any, truth: np.ndarray, c: float, balanced: bool) -> tuple[np.ndarray, np.ndarray]:
    """Weights [features, labels] and biases [labels]."""
    if c <= 0:
        raise TalkiesError("model.c must be above 0.")
    weights = np.zeros((features.shape[1], truth.shape[1]), np.float32)
    bias = logit(smoothed_priors(truth)).astype(np.float32)  # stands for a label that never varies
    # With more terms than texts the dual solver is three times as fast. Its random state is global, so no threads.
    class_weight = "balanced" if balanced else None
    model = LogisticRegression(
        C=c, solver="liblinear", dual=True, tol=0.01, max_iter=1000, class_weight=class_weight, random_state=0
    )
    for label in progress(np.flatnonzero(truth.any(0) & ~truth.all(0)), "Fitting", unit="label"):
        model.fit(features, truth[:, label])
        weights[:, label] = model.coef_[0]
        bias[label] = model.intercept_[0]
    return weights, bias

"""One logistic regression for each label, as plain weights."""

from typing import Any

import numpy as np
from joblib import Parallel, delayed
from sklearn.linear_model import LogisticRegression

from ..progress import progress

_CERTAIN = 10.0  # logit of a label that every training text has


def fit_logistic(features: Any, truth: np.ndarray, c: float, balanced: bool) -> tuple[np.ndarray, np.ndarray]:
    """Weights [features, labels] and biases [labels]."""

    def fit_one(present: np.ndarray) -> np.ndarray:
        if present.all() or not present.any():
            return np.append(np.zeros(features.shape[1]), _CERTAIN if present.all() else -_CERTAIN)
        # The primal solver draws no random numbers, so threads cannot change its result.
        model = LogisticRegression(C=c, solver="liblinear", class_weight="balanced" if balanced else None)
        return np.append(model.fit(features, present).coef_[0], model.intercept_)

    fits = Parallel(n_jobs=-1, prefer="threads", return_as="generator")(map(delayed(fit_one), truth.T))
    solved = np.stack(list(progress(fits, "Fitting", total=truth.shape[1], unit="label")), axis=1, dtype=np.float32)
    return solved[:-1], solved[-1]

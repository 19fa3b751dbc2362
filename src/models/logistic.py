"""One logistic regression for each label, as plain weights.

The objective is liblinear's. All labels are solved together, by Newton's method on the weight that each text has in
the solution, so that a step is one matrix product where liblinear makes a pass over the data for each label.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from ..errors import TalkiesError
from ..progress import progress
from .calibration import sigmoid
from .gram import by_commonness, gram

_CERTAIN = 10.0  # logit of a label that every training text has
_MOST_HELD = 8000  # texts whose dot products are held, in 256 MB; for more, each product goes through the features
_TOLERANCE = 1e-6  # of the gain that one more step promises, as a share of the objective
_MOST_STEPS = 100

Kernel = Callable[[np.ndarray], np.ndarray]  # multiplies [texts, labels] by the texts' dot products


def fit_logistic(features: Any, truth: np.ndarray, c: float, balanced: bool) -> tuple[np.ndarray, np.ndarray]:
    """Weights [features, labels] and biases [labels]."""
    if c <= 0:
        raise TalkiesError("model.c must be above 0.")
    shares = truth.mean(0)
    varies = (shares > 0) & (shares < 1)
    costs = c * varies / (2 * np.where(truth, shares, 1 - shares) if balanced else np.ones(truth.shape))
    dual = _solve(_kernel(features), truth, costs)
    bias = np.where(varies, dual.sum(0), _CERTAIN * (2 * shares - 1))
    return (features.T @ dual).astype(np.float32), bias.astype(np.float32)


def _kernel(features: Any) -> Kernel:
    parts = [features]
    if sparse.issparse(features):
        if features.shape[0] <= _MOST_HELD:
            products = gram(features)
            return lambda dual: products @ dual.astype(products.dtype)
        common, rare = by_commonness(features)
        parts = [common.toarray(), rare]
    return lambda dual: sum(part @ (part.T @ dual.astype(part.dtype)) for part in parts) + dual.sum(0)


def _solve(kernel: Kernel, truth: np.ndarray, costs: np.ndarray) -> np.ndarray:
    def objective(dual: np.ndarray, logits: np.ndarray) -> np.ndarray:
        return (dual * logits / 2 + costs * (np.logaddexp(0, logits) - truth * logits)).sum(0)

    dual, logits = np.zeros(truth.shape), np.zeros(truth.shape)
    for _ in progress(range(_MOST_STEPS), "Fitting", unit="step", total=np.inf):
        chances, before = sigmoid(logits), objective(dual, logits)
        step, moved, gain = _newton_step(kernel, costs * (truth - chances) - dual, costs * chances * (1 - chances))
        if not (sizes := 1.0 * (gain > _TOLERANCE * before)).any():
            break
        while (worse := objective(dual + sizes * step, logits + sizes * moved) > before).any():
            sizes[worse] /= 2
        dual, logits = dual + sizes * step, logits + sizes * moved
    return dual


def _newton_step(kernel: Kernel, downhill: np.ndarray, curvature: np.ndarray) -> tuple[np.ndarray, ...]:
    """The step, the change in the logits, and each label's promised gain: by conjugate gradients, stopped early."""
    step, moved = np.zeros(downhill.shape), np.zeros(downhill.shape)
    residual = direction = downhill
    spread = pushed = kernel(downhill)  # of the residual and of the direction
    first = size = (residual * spread).sum(0)
    for _ in range(_MOST_STEPS):
        if not (going := size > np.maximum(0.01 * first, 1e-12)).any():
            break
        bent = direction + curvature * pushed
        length = going * size / np.where(going, (pushed * bent).sum(0), 1)
        step, moved, residual = step + length * direction, moved + length * pushed, residual - length * bent
        spread, earlier = kernel(residual), np.where(going, size, np.inf)
        size = going * (residual * spread).sum(0)
        direction, pushed = residual + size / earlier * direction, spread + size / earlier * pushed
    return step, moved, (downhill * moved).sum(0) / 2

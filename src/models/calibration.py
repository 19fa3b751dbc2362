"""Turn scores into probabilities that mean what they say."""

import numpy as np

_LEAST_SLOPE = 0.05  # for each standard deviation of the scores


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -logits))


def logit(probabilities: np.ndarray) -> np.ndarray:
    inside = np.clip(np.asarray(probabilities, np.float64), 1e-9, 1 - 1e-9)
    return np.log(inside / (1 - inside))


def rescaled(probabilities: np.ndarray, slope: float, offset: float) -> np.ndarray:
    return sigmoid(slope * logit(probabilities) + offset)


def fit_platt(scores: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """Slope and offset of the logistic curve from score to probability. It never reverses the scores' order."""
    positives = truth.sum()
    # Platt's softened targets keep the slope finite when a few texts are told apart perfectly.
    targets = np.where(truth, (positives + 1) / (positives + 2), 1 / (len(truth) - positives + 2))
    centre, spread = float(scores.mean()), float(scores.std()) + 1e-9
    standard = (scores.astype(np.float64) - centre) / spread

    slope, offset = _fit_curve(np.stack([standard, np.ones_like(standard)], 1), targets, 0)
    if slope < _LEAST_SLOPE:
        slope, [offset] = _LEAST_SLOPE, _fit_curve(np.ones((len(targets), 1)), targets, _LEAST_SLOPE * standard)
    return float(slope / spread), float(offset - slope * centre / spread)


def _fit_curve(inputs: np.ndarray, targets: np.ndarray, start: np.ndarray | float) -> np.ndarray:
    """Newton's method. Importing scipy's optimisers would be a tenth of a TF-IDF run."""

    def loss(weights: np.ndarray) -> float:
        logits = start + inputs @ weights
        return (np.logaddexp(0, logits) - targets * logits).sum()

    weights = np.zeros(inputs.shape[1])
    for _ in range(100):
        chances, before = sigmoid(start + inputs @ weights), loss(weights)
        step = np.linalg.lstsq(inputs.T * (chances * (1 - chances)) @ inputs, (targets - chances) @ inputs)[0]
        if not np.abs(step).max() > 1e-6:
            break
        while loss(weights + step) > before:
            step /= 2
        weights += step
    return weights

"""Turn scores into probabilities that mean what they say."""

import numpy as np


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -logits))


def logit(probabilities: np.ndarray) -> np.ndarray:
    inside = np.clip(np.asarray(probabilities, np.float64), 1e-9, 1 - 1e-9)
    return np.log(inside / (1 - inside))


def rescaled(probabilities: np.ndarray, slope: float, offset: float) -> np.ndarray:
    return sigmoid(slope * logit(probabilities) + offset)


def fit_platt(scores: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """Slope and offset of the logistic curve from score to probability. It never reverses the scores' order."""
    from scipy.optimize import minimize

    positives = truth.sum()
    # Platt's softened targets keep the slope finite when a few texts are told apart perfectly.
    targets = np.where(truth, (positives + 1) / (positives + 2), 1 / (len(truth) - positives + 2))
    centre, spread = float(scores.mean()), float(scores.std()) + 1e-9
    standard = (scores.astype(np.float64) - centre) / spread

    def loss_and_gradient(line: np.ndarray) -> tuple[float, np.ndarray]:
        logits = line[0] * standard + line[1]
        error = sigmoid(logits) - targets
        return (np.logaddexp(0, logits) - targets * logits).mean(), np.array([(error * standard).mean(), error.mean()])

    slope, offset = minimize(loss_and_gradient, [1.0, 0.0], jac=True, bounds=[(0.05, None), (None, None)]).x
    return float(slope / spread), float(offset - slope * centre / spread)

"""Turn scores into probabilities that mean what they say."""

import numpy as np

Affine = tuple[float, float]  # slope and offset

IDENTITY: Affine = (1.0, 0.0)
_MIN_SLOPE = 0.05  # for each standard deviation of the scores


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -logits))


def logit(probs: np.ndarray) -> np.ndarray:
    inside = np.clip(np.asarray(probs, np.float64), 1e-9, 1 - 1e-9)
    return np.log(inside / (1 - inside))


def rescaled(probs: np.ndarray, slope: float, offset: float) -> np.ndarray:
    return sigmoid(slope * logit(probs) + offset)


def log_loss(logits: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Binary cross-entropy of each logit."""
    return np.logaddexp(0, logits) - targets * logits


def smoothed_priors(truth: np.ndarray) -> np.ndarray:
    """Each label's share of the texts under Jeffreys' prior, so never 0 or 1."""
    return (truth.sum(0) + 0.5) / (len(truth) + 1)


def platt_targets(truth: np.ndarray) -> np.ndarray:
    """Platt's (1999) softened targets, which keep the slope finite when a few texts are told apart perfectly."""
    n_true = truth.sum()
    return np.where(truth, (n_true + 1) / (n_true + 2), 1 / (truth.size - n_true + 2))


def fit_platt(scores: np.ndarray, truth: np.ndarray) -> Affine:
    """Slope and offset of the logistic curve from score to probability. It never reverses the scores' order."""
    return fit_affine(scores, platt_targets(truth), min_slope=_MIN_SLOPE / (float(scores.std()) + 1e-9))


def fit_affine(
    scores: np.ndarray,
    targets: np.ndarray,
    min_slope: float,
    base_logits: np.ndarray | float = 0.0,
    prior_mean: Affine = IDENTITY,
    prior_sd: Affine = (np.inf, np.inf),
) -> Affine:
    """The most probable slope and offset under a Gaussian prior, which is flat by default. They minimise

    sum(log_loss(base_logits + slope * scores + offset, targets)) + sum(((slope, offset) - mean)² / sd²) / 2
    """
    from scipy.optimize import minimize

    # The solver works on standardised scores, so that its tolerances suit any scale.
    centre = float(scores.mean())
    spread = float(scores.std()) + 1e-9
    standard = (scores.astype(np.float64) - centre) / spread
    unstandardise = np.array([[1 / spread, 0], [-centre / spread, 1]])
    precision = 1 / np.square(prior_sd)

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = base_logits + weights[0] * standard + weights[1]
        errors = sigmoid(logits) - targets
        from_prior = unstandardise @ weights - prior_mean
        loss = log_loss(logits, targets).sum() + precision @ from_prior**2 / 2
        gradient = np.array([(errors * standard).sum(), errors.sum()]) + (precision * from_prior) @ unstandardise
        return loss, gradient

    start = np.linalg.solve(unstandardise, prior_mean)
    bounds = [(min_slope * spread, None), (None, None)]
    fitted = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-12})
    slope, offset = unstandardise @ fitted.x
    return float(slope), float(offset)

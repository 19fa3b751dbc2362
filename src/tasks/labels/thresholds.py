"""Choose the probability at which each label is given."""

import numpy as np

RULES = ("global", "scaled", "per_label")
_PRIOR_POWER = 0.2  # a label 32 times as rare gets half the threshold
_MIN_POSITIVES = 10  # for a label to get a threshold of its own


def tune_thresholds(probs: np.ndarray, targets: np.ndarray, rule: str, priors: np.ndarray | None = None) -> np.ndarray:
    """`global` is one threshold, for the best micro-F1. `per_label` tunes each for its own F1.

    `scaled` also tunes a single number, but lowers it for labels whose `priors` are small. That gains most of
    the macro-F1 that `per_label` aims at, without fitting a threshold to a handful of positives.
    `targets` is the truth, or its probability, which makes F1 the expected one.
    """
    factors = np.ones(targets.shape[1])
    if rule == "scaled" and priors is not None:
        factors = np.maximum(priors, 1e-3) ** _PRIOR_POWER
    thresholds = factors * _best_cut((probs / factors).ravel(), targets.ravel())
    if rule == "per_label":
        for label in np.flatnonzero(targets.sum(0) >= _MIN_POSITIVES):
            thresholds[label] = _best_cut(probs[:, label], targets[:, label])
    return thresholds


def _best_cut(scores: np.ndarray, targets: np.ndarray) -> float:
    """Halfway between two scores, so that rounding differences between backends do not cross it."""
    order = np.argsort(-scores)
    ranked = np.concatenate([scores[order], [0.0]])
    tp = np.cumsum(targets[order])
    n_pred = np.arange(1, len(order) + 1)
    f1 = 2 * tp / (n_pred + targets.sum())
    best = np.argmax(np.where(ranked[:-1] > ranked[1:], f1, -1))  # a cut cannot part equal scores
    return float(ranked[best : best + 2].mean())

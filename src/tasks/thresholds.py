"""Choose the probability at which each label is given."""

import numpy as np

RULES = ("global", "scaled", "per_label")
_RARITY = 0.2  # a label 32 times as rare gets half the threshold


def tune_thresholds(
    probabilities: np.ndarray, truth: np.ndarray, rule: str, shares: np.ndarray | None = None
) -> np.ndarray:
    """`global` is one threshold, for the best micro-F1. `per_label` tunes each for its own F1.

    `scaled` also tunes a single number, but lowers it for labels whose `shares` are small. That gains most of
    the macro-F1 that `per_label` aims at, without fitting a threshold to a handful of positives.
    """
    factors = np.ones(truth.shape[1])
    if rule == "scaled" and shares is not None:
        factors = np.maximum(shares, 1e-3) ** _RARITY
    thresholds = factors * _best_cut((probabilities / factors).ravel(), truth.ravel())
    if rule == "per_label":
        for label in np.flatnonzero(truth.any(0)):
            thresholds[label] = _best_cut(probabilities[:, label], truth[:, label])
    return thresholds


def _best_cut(scores: np.ndarray, truth: np.ndarray) -> float:
    """Halfway between two scores, so that rounding differences between backends do not cross it."""
    order = np.argsort(-scores)
    ranked = np.append(scores[order], 0.0)
    f1 = 2 * np.cumsum(truth[order]) / (np.arange(1, len(order) + 1) + truth.sum())
    best = np.argmax(np.where(ranked[:-1] > ranked[1:], f1, -1))  # a cut cannot part equal scores
    return float(ranked[best : best + 2].mean())

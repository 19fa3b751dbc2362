"""Choose features by information gain."""

import numpy as np
from scipy.special import entr


def information_gain(features: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """For each feature, split at its median, the gain in nats summed over the labels."""
    high = (features > np.median(features, axis=0)).astype(np.float32)
    n_high = high.sum(0)[:, None]
    positives_high = high.T @ truth.astype(np.float32)  # [features, labels]

    def weighted_entropy(positives: np.ndarray, size: np.ndarray | int) -> np.ndarray:
        prior = positives / np.maximum(size, 1)
        return size / len(truth) * (entr(prior) + entr(1 - prior))

    entropy_high = weighted_entropy(positives_high, n_high)
    entropy_low = weighted_entropy(truth.sum(0) - positives_high, len(truth) - n_high)
    return (weighted_entropy(truth.sum(0), len(truth)) - (entropy_high + entropy_low)).sum(1)

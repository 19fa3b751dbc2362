"""95% intervals, from a score and its spread over resamples of the test items.

The resamples' percentiles would not do. They carry the score's bias twice, so they can miss the score itself, and
they have no width where a few items all agree.
"""

from collections.abc import Iterator

import numpy as np
from scipy import special

Interval = list[float]  # the two ends


def resampled(n_rows: int, resamples: int) -> Iterator[np.ndarray]:
    random = np.random.default_rng(0)  # the same draws for every model
    return (random.integers(n_rows, size=n_rows) for _ in range(resamples))


def has_interval(n_items: int, resamples: int) -> bool:
    return min(n_items, resamples) > 1


def t_quantile(n_items: int) -> float:
    return float(special.stdtrit(n_items - 1, 0.975))


def standard_error(draws: np.ndarray) -> float:
    """A draw in which the score is undefined is NaN."""
    defined = draws[~np.isnan(draws)]
    return float(defined.std(ddof=1)) if len(defined) > 1 else 0.0


def wilson_interval(score: float, se: float, n_items: int, max_trials: float = np.inf) -> Interval:
    """For a score p between 0 and 1: Wilson's interval, with the number of trials that its spread implies.

    With n = p (1 - p) / se², the ends are the two x at which (p - x)² = t² x (1 - x) / n.
    `max_trials` is the number of things counted, where it is known: a few of them can agree by chance.
    """
    p = float(np.clip(score, 0, 1))  # rounding can take a mean or a correlation a hair outside
    if se > 1e-9 and 0 < p < 1:
        n_trials = min(p * (1 - p) / se**2, max_trials)
    else:
        n_trials = max_trials if np.isfinite(max_trials) else n_items
    k = t_quantile(n_items) ** 2 / n_trials

    def lower_root(p: float) -> float:
        """In the form that is exactly 0 at p = 0."""
        return float(p**2 / (p + k / 2 + np.sqrt(k * p * (1 - p) + k**2 / 4)))

    rounding = score - p
    return [lower_root(p) + min(rounding, 0), 1 - lower_root(1 - p) + max(rounding, 0)]


def macro_trials(trials: np.ndarray) -> float:
    """The `max_trials` of a mean of K shares, each out of n_k things: K² / sum(1 / n_k)."""
    return float(len(trials) ** 2 / (1 / trials).sum())


def signed_interval(score: float, se: float, n_items: int) -> Interval:
    """For a score between -1 and 1."""
    p = (score + 1) / 2
    return [score + 2 * (end - p) for end in wilson_interval(p, se / 2, n_items)]


def log_interval(score: float, se: float, n_items: int) -> Interval:
    """For a score from 0 up: a t interval of its logarithm."""
    factor = float(np.exp(t_quantile(n_items) * se / score)) if score else 1.0
    return [score / factor, score * factor]

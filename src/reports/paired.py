"""Paired bootstrap tests: both sides are scored on the same resampled documents."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..errors import TalkiesError
from ..tasks.predictions import Predictions
from .run_folder import FinishedRun

_RESAMPLES = 2000


@dataclass(frozen=True)
class Difference:
    """In micro-F1."""

    mean: float
    low: float
    high: float
    p: float

    def __str__(self) -> str:
        return f"{self.mean:+.3f} ({self.low:+.3f} to {self.high:+.3f})"


def comparable(a: Predictions, b: Predictions) -> bool:
    return a.ids == b.ids and np.array_equal(a.truth, b.truth)


def paired_difference(these: Sequence[Predictions], those: Sequence[Predictions]) -> Difference:
    """The mean micro-F1 of `these` minus that of `those`, which all answer for the same documents."""
    # [documents, runs]: F1 is the ratio of the sums of these two over any resample.
    hits = np.stack([2 * (run.chosen & run.truth).sum(1) for run in [*these, *those]], axis=1)
    totals = np.stack([run.chosen.sum(1) + run.truth.sum(1) for run in [*these, *those]], axis=1)
    signs = np.array([1 / len(these)] * len(these) + [-1 / len(those)] * len(those))

    def difference(counts: np.ndarray) -> float:
        return float((counts @ hits / np.maximum(counts @ totals, 1)) @ signs)

    n, random = len(hits), np.random.default_rng(0)
    draws = np.array([difference(np.bincount(random.integers(n, size=n), minlength=n)) for _ in range(_RESAMPLES)])
    p = 2 * (1 + min((draws <= 0).sum(), (draws >= 0).sum())) / (_RESAMPLES + 1)
    low, high = np.percentile(draws, [2.5, 97.5]).tolist()
    return Difference(difference(np.ones(n)), low, high, min(float(p), 1.0))


def effects_of(key: str, runs: Sequence[FinishedRun]) -> list[str]:
    """For each two values of a setting, the difference over all pairs of runs that differ in nothing else."""
    by_value: dict[str, dict[str, Predictions]] = {}
    for run in runs:
        if key in run.settings:
            rest = json.dumps({name: value for name, value in run.settings.items() if name != key}, sort_keys=True)
            by_value.setdefault(str(run.settings[key]), {})[rest] = run.test
    effects = []
    for (before, old), (after, new) in combinations(sorted(by_value.items()), 2):
        shared = sorted(old.keys() & new.keys())
        these, those = [new[rest] for rest in shared], [old[rest] for rest in shared]
        if shared and all(comparable(these[0], other) for other in these + those):
            found = paired_difference(these, those)
            effects.append(
                f"{key}={after} against {before}: micro-F1 {found}, p = {found.p:.3f}, over {len(shared)} pair(s)"
            )
    if not effects:
        raise TalkiesError(f"No two runs on the same test documents differ only in {key}.")
    return effects

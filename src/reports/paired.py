"""Paired bootstrap tests: both sides are scored on the same resampled documents."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..errors import TalkiesError
from ..tasks.scoring import resampled, take
from .run_folder import FinishedRun

_RESAMPLES = 2000


@dataclass(frozen=True)
class Difference:
    mean: float
    low: float
    high: float
    p: float

    def __str__(self) -> str:
        return f"{self.mean:+.3f} ({self.low:+.3f} to {self.high:+.3f})"


def comparable(a: FinishedRun, b: FinishedRun) -> bool:
    """Whether they answer for the same test items, with the same truth."""
    return a.task == b.task and all(np.array_equal(a.columns.get(n, 0), b.columns.get(n, 0)) for n in ("id", "true"))


def paired_difference(these: Sequence[FinishedRun], those: Sequence[FinishedRun]) -> Difference:
    """The mean score of `these` minus that of `those`, in the metric by which the first of `those` is compared."""
    scoring, metric, n = those[0].scoring, those[0].compared_by, len(those[0].columns["id"])

    def difference(rows: np.ndarray) -> float:
        means = [np.mean([scoring.measure(take(r.columns, rows))[metric] for r in runs]) for runs in (these, those)]
        return float(means[0] - means[1])

    draws = np.array([difference(rows) for rows in resampled(n, _RESAMPLES if n < 2000 else _RESAMPLES // 4)])
    p = 2 * (1 + min((draws <= 0).sum(), (draws >= 0).sum())) / (len(draws) + 1)
    low, high = np.percentile(draws, [2.5, 97.5]).tolist()
    return Difference(difference(np.arange(n)), low, high, min(float(p), 1.0))


def effects_of(key: str, runs: Sequence[FinishedRun]) -> list[str]:
    """For each two values of a setting, the difference over all pairs of runs that differ in nothing else."""
    by_value: dict[str, dict[str, FinishedRun]] = {}
    for run in runs:
        if key in run.settings:
            rest = json.dumps({name: value for name, value in run.settings.items() if name != key}, sort_keys=True)
            by_value.setdefault(str(run.settings[key]), {})[rest] = run
    effects = []
    for (before, old), (after, new) in combinations(sorted(by_value.items()), 2):
        shared = sorted(old.keys() & new.keys())
        these, those = [new[rest] for rest in shared], [old[rest] for rest in shared]
        if shared and all(comparable(these[0], other) for other in these + those):
            found, title = paired_difference(these, those), those[0].scoring.titles[those[0].compared_by]
            effects.append(
                f"{key}={after} against {before}: {title} {found}, p = {found.p:.3f}, over {len(shared)} pair(s)"
            )
    if not effects:
        raise TalkiesError(f"No two runs on the same test documents differ only in {key}.")
    return effects

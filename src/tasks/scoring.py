"""How each task's answers become figures.

A task gives a table with a row for each test item, and a `Scoring` turns any set of rows into metrics. Intervals
and paired tests come from resampling the rows.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import TalkiesError

Columns = dict[str, np.ndarray]

LOWER_IS_BETTER = {"pk", "window_diff", "rmse"}


@dataclass(frozen=True)
class Scoring:
    titles: dict[str, str]  # of the metrics that tables show
    combine: Callable[[Columns], dict[str, float]] | None = None  # by default each metric is its column's mean

    def measure(self, columns: Columns) -> dict[str, float]:
        if self.combine:
            return {name: float(value) for name, value in self.combine(columns).items()}
        return {name: float(columns[name].mean()) for name in self.titles if name in columns}

    def report(self, columns: Columns, resamples: int) -> dict[str, Any]:
        """The metrics with their 95% intervals, ready for JSON."""
        scores = self.measure(columns)
        draws = [self.measure(take(columns, rows)) for rows in resampled(len(columns["id"]), resamples)]
        intervals = {n: np.percentile([d[n] for d in draws], [2.5, 97.5]).tolist() if draws else None for n in scores}
        return scores | {"intervals": intervals}


def resampled(n_rows: int, resamples: int) -> Iterator[np.ndarray]:
    random = np.random.default_rng(0)  # the same draws for every model
    return (random.integers(n_rows, size=n_rows) for _ in range(resamples))


def take(columns: Columns, rows: np.ndarray) -> Columns:
    return {name: values[rows] for name, values in columns.items()}


def as_columns(rows: Sequence[dict[str, Any]]) -> Columns:
    table = {name: [row[name] for row in rows] for name in rows[0]}
    return {name: np.array(cells, object if isinstance(cells[0], str) else float) for name, cells in table.items()}


def finite(predicted: np.ndarray) -> np.ndarray:
    if not np.isfinite(predicted).all():
        raise TalkiesError("The model predicts NaN. Lower trainer.lr, or set trainer.precision=fp32.")
    return predicted


def goodness(metric: str, value: float) -> float:
    """Higher is better."""
    return -value if metric in LOWER_IS_BETTER else value


def _share(part: np.ndarray, whole: np.ndarray) -> float:
    return part.sum() / max(whole.sum(), 1e-12)


def _micro_f1(columns: Columns) -> dict[str, float]:
    return {"micro_f1": _share(columns["hits"], columns["totals"])}


def _carb(columns: Columns) -> dict[str, float]:
    precision = _share(columns["precision_sum"], columns["extracted"])
    recall = _share(columns["recall_sum"], columns["gold"])
    return {"f1": 2 * precision * recall / max(precision + recall, 1e-12), "precision": precision, "recall": recall}


def _ratings(columns: Columns) -> dict[str, float]:
    true, predicted = columns["true"], columns["predicted"]
    spread = true.std() * predicted.std()
    r = ((true - true.mean()) * (predicted - predicted.mean())).mean() / spread if spread > 1e-9 else 0
    return {"rmse": np.sqrt(np.square(true - predicted).mean()), "r": r}


def _classes(columns: Columns) -> dict[str, float]:
    right = columns["true"] == columns["predicted"]
    recalls = [right[columns["true"] == name].mean() for name in set(columns["true"])]
    return {"accuracy": right.mean(), "balanced_accuracy": np.mean(sorted(recalls))}


_CLASSES = Scoring({"accuracy": "accuracy", "balanced_accuracy": "balanced accuracy"}, _classes)
_SCORINGS = {
    "labels": Scoring({"micro_f1": "micro-F1", "macro_f1": "macro-F1", "map": "mAP"}, _micro_f1),
    "segments": Scoring(
        {
            "pk": "Pk",
            "window_diff": "WindowDiff",
            "f1": "F1",
            "near_f1": "near F1",
            "balance": "F1 - Pk",
            "found": "boundaries",
            "true": "true boundaries",
        }
    ),
    "propositions": Scoring({"f1": "F1", "precision": "precision", "recall": "recall"}, _carb),
    "similarity": Scoring({"ndcg": "nDCG@10"}),
    "search": Scoring({"mrr": "MRR@10", "first": "found first", "top_ten": "found in ten"}),
    "level": Scoring({"rmse": "RMSE", "r": "r"}, _ratings),
    "lead": _CLASSES,
    "words": _CLASSES,
}


def scoring_of(task: str) -> Scoring:
    if task not in _SCORINGS:
        raise TalkiesError(f"This version of talkies has no task named {task!r}. Upgrade it.")
    return _SCORINGS[task]

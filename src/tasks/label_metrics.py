"""Scores for multi-label predictions.

They are computed here, and tested against torchmetrics and scikit-learn: importing either takes about as long as a
whole TF-IDF run, and neither can score all the bootstrap's resamples at once.
"""

from typing import Any

import numpy as np

from .predictions import Predictions
from .scoring import resampled

_BINS = 15  # of the expected calibration error


def measure(
    probabilities: np.ndarray, chosen: np.ndarray, truth: np.ndarray, times: np.ndarray
) -> dict[str, np.ndarray]:
    """Each metric as [draws], or for `label_*` as [draws, labels].

    `times` is [draws, texts]: how often each text was drawn. The other arguments are [texts, labels].
    A label with no positives has no recall or average precision: it is NaN, and macro averages leave it out.
    """
    n_cells = times.sum(1) * truth.shape[1]
    hits, given, true = (times @ cells for cells in (chosen & truth, chosen, truth))
    counted = {"precision": (hits, given), "recall": (hits, true), "f1": (2 * hits, given + true)}
    scores = {f"micro_{name}": _ratio(part.sum(1), whole.sum(1)) for name, (part, whole) in counted.items()}
    per_label = {name: _ratio(*pair) for name, pair in counted.items()}
    per_label["ap"] = np.stack(
        [_average_precision(*label, times) for label in zip(probabilities.T, truth.T, strict=True)], 1
    )
    for name, values in per_label.items():
        scores["map" if name == "ap" else f"macro_{name}"] = _ratio((values * (true > 0)).sum(1), (true > 0).sum(1))
        scores[f"label_{name}"] = np.where(true > 0, values, np.nan)
    wrong, rightly_absent = times @ (chosen != truth).sum(1), times @ ~(chosen | truth)
    scores["hamming_loss"] = wrong / n_cells
    scores["exact_match"] = times @ (chosen == truth).all(1) / times.sum(1)
    scores["absent_f1"] = _ratio(2 * rightly_absent.sum(1), 2 * rightly_absent.sum(1) + wrong)
    gaps = np.zeros((len(truth), _BINS))
    bins = (probabilities * _BINS).astype(int).clip(max=_BINS - 1)
    np.add.at(gaps, (np.arange(len(truth))[:, None], bins), truth - probabilities)
    scores["ece"] = np.abs(times @ gaps).sum(1) / n_cells
    return scores


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """Of counts; 0 where there is no whole."""
    return part / np.maximum(whole, 1)


def _average_precision(scores: np.ndarray, truth: np.ndarray, times: np.ndarray) -> np.ndarray:
    order = np.argsort(-scores)
    ranked, positives = -scores[order], np.flatnonzero(truth[order])
    ends = ranked.searchsorted(ranked[positives], "right") - 1  # a cut cannot part equal scores
    drawn = times[:, order]
    hits = drawn[:, positives]
    precision = _ratio(hits.cumsum(1)[:, positives.searchsorted(ends, "right") - 1], drawn.cumsum(1)[:, ends])
    return _ratio((hits * precision).sum(1), hits.sum(1))


def summary(probabilities: np.ndarray, chosen: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    scores = measure(probabilities, chosen, truth, np.ones((1, len(truth))))
    return {name: float(value[0]) for name, value in scores.items() if not name.startswith("label_")}


def report(answers: Predictions, resamples: int) -> dict[str, Any]:
    """Every metric with its 95% interval from resampling the texts, ready for JSON."""
    truth, n = answers.truth, len(answers.truth)
    times = np.array([np.ones(n), *(np.bincount(rows, minlength=n) for rows in resampled(n, resamples))])
    scores = measure(answers.probabilities, answers.chosen, truth, times)  # the first row is the texts as they are

    def interval(draws: np.ndarray) -> list[float] | None:
        return np.percentile(values, [2.5, 97.5]).tolist() if len(values := draws[~np.isnan(draws)]) else None

    overall = {name: values for name, values in scores.items() if not name.startswith("label_")}
    each = {name.removeprefix("label_"): values for name, values in scores.items() if name not in overall}
    return {
        **{name: float(values[0]) for name, values in overall.items()},
        "intervals": {name: interval(values[1:]) for name, values in overall.items()},
        "per_label": {
            label: {
                **{name: float(values[0, i]) if truth[:, i].any() else None for name, values in each.items()},
                "support": int(truth[:, i].sum()),
                "intervals": {name: interval(values[1:, i]) for name, values in each.items()},
            }
            for i, label in enumerate(answers.labels)
        },
    }

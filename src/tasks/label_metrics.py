"""Scores and thresholds for multi-label predictions."""

from typing import Any

import numpy as np
import torch
from torchmetrics.functional import classification as metrics

from .predictions import Predictions

_COUNTED = {
    "precision": metrics.multilabel_precision,
    "recall": metrics.multilabel_recall,
    "f1": metrics.multilabel_f1_score,
}


def measure(probabilities: np.ndarray, chosen: np.ndarray, truth: np.ndarray) -> dict[str, np.ndarray]:
    """Each metric as a number, or for `label_*` one for each label. Arguments are [texts, labels].

    A label with no positives has no recall or average precision: it is NaN, and macro averages leave it out.
    """
    n_labels, has_positives = truth.shape[1], truth.sum(0) > 0
    decided, target = torch.from_numpy(chosen).long(), torch.from_numpy(truth).long()
    shared: dict[str, Any] = {"target": target, "num_labels": n_labels, "validate_args": False}
    per_label = {
        name: metric(decided, average="none", **shared).reshape(-1).numpy() for name, metric in _COUNTED.items()
    }
    scores = {f"micro_{name}": metric(decided, average="micro", **shared).numpy() for name, metric in _COUNTED.items()}
    ranked = torch.from_numpy(probabilities).double().T
    per_label["ap"] = np.array(
        [
            metrics.binary_average_precision(ranked[i], target[:, i], validate_args=False) if has_positives[i] else 0
            for i in range(n_labels)
        ]
    )
    for name, values in per_label.items():
        scores["map" if name == "ap" else f"macro_{name}"] = values[has_positives].sum() / max(has_positives.sum(), 1)
        scores[f"label_{name}"] = np.where(has_positives, values, np.nan)
    scores["hamming_loss"] = metrics.multilabel_hamming_distance(decided, average="micro", **shared).numpy()
    scores["exact_match"] = metrics.multilabel_exact_match(decided, **shared).numpy()
    scores["absent_f1"] = metrics.binary_f1_score(1 - decided, 1 - target, validate_args=False).numpy()
    # Expected calibration error, over all pairs of text and label in 15 equal bins.
    scores["ece"] = metrics.binary_calibration_error(ranked.T, target, validate_args=False).numpy()
    return scores


def summary(probabilities: np.ndarray, chosen: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    scores = measure(probabilities, chosen, truth)
    return {name: float(value) for name, value in scores.items() if not name.startswith("label_")}


def report(answers: Predictions, resamples: int) -> dict[str, Any]:
    """Every metric with its 95% interval from resampling the texts, ready for JSON."""
    probabilities, chosen, truth, labels = answers.probabilities, answers.chosen, answers.truth, answers.labels
    scores = measure(probabilities, chosen, truth)
    random = np.random.default_rng(0)  # the same draws for every model
    draws = [
        measure(probabilities[rows], chosen[rows], truth[rows])
        for rows in (random.integers(len(truth), size=len(truth)) for _ in range(resamples))
    ]

    def interval(name: str, *label: int) -> list[float] | None:
        values = [value for draw in draws if not np.isnan(value := draw[name][label])]
        return np.percentile(values, [2.5, 97.5]).tolist() if values else None

    overall = [name for name in scores if not name.startswith("label_")]
    each = {name.removeprefix("label_"): name for name in scores if name not in overall}
    return {
        **{name: float(scores[name]) for name in overall},
        "intervals": {name: interval(name) for name in overall},
        "per_label": {
            label: {
                **{short: float(scores[name][i]) if truth[:, i].any() else None for short, name in each.items()},
                "support": int(truth[:, i].sum()),
                "intervals": {short: interval(name, i) for short, name in each.items()},
            }
            for i, label in enumerate(labels)
        },
    }

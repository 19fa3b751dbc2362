"""Intervals for the label metrics.

The resamples are scored here, all at once, as weights on the texts: for 500 resamples of 563 films that takes 0.08 s,
against 3.8 s with torchmetrics, which gives the scores themselves. A test holds the two to the same values.
"""

from typing import Any

import numpy as np

from ..intervals import Interval, has_interval, macro_trials, resampled, standard_error, t_quantile, wilson_interval
from ..scoring import Columns
from .answers import labels_in, matrices

ECE_BINS = 15
MACRO_NAMES = {"precision": "macro_precision", "recall": "macro_recall", "f1": "macro_f1", "ap": "map"}


def with_intervals(scores: dict[str, Any], answers: Columns, resamples: int) -> dict[str, Any]:
    """`scores`, as `metrics.report` lays them out, with their 95% intervals where there are any."""
    probs, chosen, truth = matrices(answers)
    overall: dict[str, Interval | None] = dict.fromkeys(scores["intervals"])
    per_label: dict[str, dict[str, Interval | None]] = {
        label: dict.fromkeys(MACRO_NAMES) for label in labels_in(answers)
    }
    n_texts = len(truth)
    if has_interval(n_texts, resamples):
        weights = np.array([np.bincount(rows, minlength=n_texts) for rows in resampled(n_texts, resamples)], float)
        draws = measure(probs, chosen, truth, weights)
        for name in overall.keys() - {"ece", *MACRO_NAMES.values()}:
            overall[name] = wilson_interval(scores[name], standard_error(draws[name]), n_texts)
        overall["ece"] = _ece_interval(scores["ece"], probs, truth, weights)
        for name, macro_name in MACRO_NAMES.items():
            overall[macro_name], each = _label_intervals(name, scores, answers, draws)
            for label, interval in each.items():
                per_label[label][name] = interval
    labelled = {label: values | {"intervals": per_label[label]} for label, values in scores["per_label"].items()}
    return scores | {"intervals": overall, "resamples": resamples, "per_label": labelled}


def _label_intervals(
    name: str, scores: dict[str, Any], answers: Columns, draws: dict[str, np.ndarray]
) -> tuple[Interval | None, dict[str, Interval]]:
    """Of a metric's macro average, and of each label that has positives."""
    probs, chosen, truth = matrices(answers)
    labels = labels_in(answers)
    present = np.flatnonzero(truth.any(0))
    if not len(present):
        return None, {}
    counted = {"precision": chosen, "recall": truth, "f1": chosen | truth, "ap": truth}[name]
    trials = np.maximum(counted.sum(0), 1)
    bias = np.zeros(truth.shape[1])
    if name == "ap":
        bias[present] = [_ap_bias(probs[:, i], truth[:, i]) for i in present]

    def interval(score: float, its_draws: np.ndarray, max_trials: float, its_bias: float) -> Interval:
        """The bias is itself an estimate, so the interval spans those with and without it."""
        se = standard_error(its_draws)
        low = wilson_interval(max(score - its_bias, 0), se, len(truth), max_trials)[0]
        high = wilson_interval(score, se, len(truth), max_trials)[1]
        return [low, high]

    each = {}
    for i in present:
        label = labels[i]
        each[label] = interval(scores["per_label"][label][name], draws[f"label_{name}"][:, i], trials[i], bias[i])
    macro = MACRO_NAMES[name]
    return interval(scores[macro], draws[macro], macro_trials(trials[present]), bias[present].mean()), each


def _ap_bias(probs: np.ndarray, truth: np.ndarray) -> float:
    """Each positive counts itself in the precision at its own rank, which flatters a label that has few."""
    once = np.ones((1, len(truth)))
    return float((_average_precision(probs, truth, once) - _average_precision(probs, truth, once, left_out=1))[0])


def _ece_interval(ece: float, probs: np.ndarray, truth: np.ndarray, weights: np.ndarray) -> Interval:
    """ECE is sum(|gap|) over the bins, so noise adds to it, and even perfect calibration scores above 0.

    With noise = gap - true gap: ECE - sum(|noise|) <= true ECE <= ECE - sum(sign(true gap) * noise).
    """
    gaps = _calibration_gaps(probs, truth)
    noise = (weights - 1) @ gaps / truth.size  # [draws, bins]
    t = t_quantile(len(gaps))
    total_noise = np.abs(noise).sum(1)
    low = ece - total_noise.mean() - t * standard_error(total_noise)
    high = ece + t * standard_error(noise @ np.sign(gaps.sum(0)))
    return [max(float(low), 0.0), min(float(high), 1.0)]


def measure(probs: np.ndarray, chosen: np.ndarray, truth: np.ndarray, weights: np.ndarray) -> dict[str, np.ndarray]:
    """Each metric but ECE as [draws], or for `label_*` as [draws, labels]; NaN where a label has no positives.

    `weights` is [draws, texts]: how often each text was drawn. The other arguments are [texts, labels].
    """
    tp = weights @ (chosen & truth)
    n_pred = weights @ chosen
    n_true = weights @ truth
    fractions = {"precision": (tp, n_pred), "recall": (tp, n_true), "f1": (2 * tp, n_pred + n_true)}
    scores = {f"micro_{name}": _ratio(top.sum(1), bottom.sum(1)) for name, (top, bottom) in fractions.items()}

    per_label = {name: _ratio(top, bottom) for name, (top, bottom) in fractions.items()}
    aps = [_average_precision(probs[:, i], truth[:, i], weights) for i in range(truth.shape[1])]
    per_label["ap"] = np.stack(aps, 1)
    present = n_true > 0
    for name, values in per_label.items():
        scores[MACRO_NAMES[name]] = _ratio((values * present).sum(1), present.sum(1))
        scores[f"label_{name}"] = np.where(present, values, np.nan)

    n_texts = weights.sum(1)
    n_wrong = weights @ (chosen != truth).sum(1)
    tn = weights @ (~chosen & ~truth).sum(1)
    scores["hamming_loss"] = n_wrong / (n_texts * truth.shape[1])
    scores["exact_match"] = weights @ (chosen == truth).all(1) / n_texts
    scores["absent_f1"] = _ratio(2 * tn, 2 * tn + n_wrong)
    return scores


def _ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """Of counts; 0 where the bottom is."""
    return top / np.maximum(bottom, 1)


def _average_precision(probs: np.ndarray, truth: np.ndarray, weights: np.ndarray, left_out: int = 0) -> np.ndarray:
    """The mean over the positives of (tp - left_out) / (n_pred - left_out), at a cut just below each."""
    order = np.argsort(-probs)
    ranked = -probs[order]
    positives = np.flatnonzero(truth[order])
    cuts = ranked.searchsorted(ranked[positives], "right") - 1  # a cut cannot part equal scores
    drawn = weights[:, order]
    drawn_positives = drawn[:, positives]
    tp = drawn_positives.cumsum(1)[:, positives.searchsorted(cuts, "right") - 1]
    n_pred = drawn.cumsum(1)[:, cuts]
    precision = 1 - _ratio(n_pred - tp, n_pred - left_out)  # 1 where no other text is above the cut
    return _ratio((drawn_positives * precision).sum(1), drawn_positives.sum(1))


def _calibration_gaps(probs: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """[texts, bins]: the sum of truth - probability, over the labels whose probability is in each bin."""
    gaps = np.zeros((len(truth), ECE_BINS))
    bins = (probs * ECE_BINS).astype(int).clip(max=ECE_BINS - 1)
    np.add.at(gaps, (np.arange(len(truth))[:, None], bins), truth - probs)
    return gaps

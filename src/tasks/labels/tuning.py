"""Calibration and thresholds from held-out answers. Where those are few, the model's own values stand until beaten."""

from dataclasses import dataclass

import numpy as np

from ...linear.calibration import IDENTITY, Affine, fit_platt, log_loss, logit, rescaled
from .thresholds import tune_thresholds

PLAIN_THRESHOLD = 0.5
MIN_TEXTS = 5  # with fewer, nothing is tuned
_FEW_TEXTS = 30
_AMPLE = 200  # texts, and positives among them, from which tuned values are reliably better than plain ones
FOLDS = 5


@dataclass(frozen=True)
class Tuning:
    calibration: Affine
    thresholds: np.ndarray  # for the calibrated probabilities


def is_ample(truth: np.ndarray) -> bool:
    return min(len(truth), truth.sum()) >= _AMPLE


def tune(probs: np.ndarray, truth: np.ndarray, rule: str, priors: np.ndarray, ample: bool) -> Tuning:
    """`probs` and `truth` are [texts, labels], for texts that the model did not learn from."""
    calibration = IDENTITY
    if ample or _calibration_helps(logit(probs), truth):
        calibration = fit_platt(logit(probs), truth)
    plain = float(rescaled(np.array(PLAIN_THRESHOLD), *calibration))  # gives the labels that the model itself would
    return Tuning(calibration, choose_thresholds(rescaled(probs, *calibration), truth, rule, priors, ample, plain))


def choose_thresholds(
    probs: np.ndarray,
    truth: np.ndarray,
    rule: str,
    priors: np.ndarray | None,
    ample: bool,
    plain: float = PLAIN_THRESHOLD,
) -> np.ndarray:
    if ample:
        return tune_thresholds(probs, truth, rule, priors)
    if len(truth) >= MIN_TEXTS:
        # The best cut through a few texts fits their accidents. That for the expected F1 (Lipton et al. 2014)
        # depends on the probabilities alone, which leaves the truth free to check it.
        thresholds = tune_thresholds(probs, probs, rule, priors)
        if _micro_f1(probs >= thresholds, truth) > _micro_f1(probs >= plain, truth):
            return thresholds
    return np.full(truth.shape[1], plain)


def _calibration_helps(logits: np.ndarray, truth: np.ndarray) -> bool:
    """Whether it lowers the cross-validated log loss; among few texts, by more than that gain's standard error."""
    if len(truth) < MIN_TEXTS:
        return False
    folds = np.arange(len(truth)) % FOLDS
    calibrated = np.empty_like(logits)
    for fold in range(FOLDS):
        held = folds == fold
        slope, offset = fit_platt(logits[~held], truth[~held])
        calibrated[held] = slope * logits[held] + offset
    gains = (log_loss(logits, truth) - log_loss(calibrated, truth)).sum(1)
    margin = gains.std(ddof=1) / np.sqrt(len(gains)) if len(gains) < _FEW_TEXTS else 0
    return gains.mean() > margin


def _micro_f1(chosen: np.ndarray, truth: np.ndarray) -> float:
    return 2 * (chosen & truth).sum() / max(chosen.sum() + truth.sum(), 1)

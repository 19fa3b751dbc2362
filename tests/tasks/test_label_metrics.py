import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from talkies.tasks.label_metrics import measure, report, summary
from talkies.tasks.predictions import Predictions
from talkies.tasks.thresholds import tune_thresholds
from torchmetrics.functional import classification


def example(seed, n=40):
    draw = np.random.default_rng(seed)
    truth = draw.random((n, 3)) < 0.4
    truth[0] = True
    return np.round(0.05 + 0.3 * truth + 0.6 * draw.random((n, 3)), 1), truth  # rounding makes ties


@given(st.integers(0, 999))
def test_metrics_agree_with_scikit_learn(seed):
    scores, truth = example(seed)
    chosen = scores >= 0.5
    expected = {
        f"{average}_{name}": getattr(metrics, f"{name}_score")(truth, chosen, average=average, zero_division=0)
        for average in ("micro", "macro")
        for name in ("precision", "recall", "f1")
    }
    expected |= {
        "map": metrics.average_precision_score(truth, scores),
        "hamming_loss": metrics.hamming_loss(truth, chosen),
        "exact_match": metrics.accuracy_score(truth, chosen),
    }
    got = summary(scores, chosen, truth)
    assert {name: got[name] for name in expected} == pytest.approx(expected, abs=1e-6)


@given(st.integers(0, 999))
def test_a_resample_scores_as_torchmetrics_scores_its_rows(seed):
    scores, truth = example(seed)
    scores, rows = scores * 0.99, np.append(0, np.random.default_rng(seed).integers(len(truth), size=len(truth)))
    got = measure(scores, scores >= 0.5, truth, np.bincount(rows, minlength=len(truth))[None])
    ranked, target = torch.tensor(scores[rows]), torch.tensor(truth[rows]).long()
    expected = {
        "label_ap": classification.multilabel_average_precision(ranked, target, 3, average="none"),
        "label_f1": classification.multilabel_f1_score(ranked, target, 3, average="none"),
        "absent_f1": classification.binary_f1_score((ranked < 0.5).long(), 1 - target),
        "exact_match": classification.multilabel_exact_match(ranked, target, 3),
        "ece": classification.binary_calibration_error(ranked, target),
    }
    for name, value in expected.items():
        np.testing.assert_allclose(got[name][0], value, atol=1e-6, err_msg=name)


@given(st.integers(0, 999))
def test_no_threshold_beats_the_tuned_one(seed):
    scores, truth = example(seed)

    def f1(chosen, labels):
        return 2 * (chosen & truth)[:, labels].sum() / (chosen[:, labels].sum() + truth[:, labels].sum())

    for rule, labels in (("global", slice(None)), ("per_label", 1)):
        best = max(f1(scores >= cut, labels) for cut in np.unique(scores))
        assert f1(scores >= tune_thresholds(scores, truth, rule), labels) == pytest.approx(best)


def test_a_label_without_positives_is_left_out_of_macro_averages():
    truth = np.array([[True, False], [False, False]])
    scores = report(Predictions([], ["seen", "unseen"], truth * 0.8 + 0.1, truth, truth), resamples=5)
    assert (scores["macro_f1"], scores["map"], scores["per_label"]["unseen"]["f1"]) == (1, 1, None)


def test_intervals_hold_the_score_and_narrow_with_more_texts():
    widths = []
    for n in (40, 640):
        scores, truth = example(0, n)
        result = report(Predictions([], list("abc"), scores, scores >= 0.5, truth), resamples=100)
        low, high = result["intervals"]["micro_f1"]
        assert low < result["micro_f1"] < high
        widths.append(high - low)
    assert 2.5 < widths[0] / widths[1] < 6

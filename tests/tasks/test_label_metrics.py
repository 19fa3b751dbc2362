import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from talkies.tasks.labels.answers import answer_table
from talkies.tasks.labels.bootstrap import measure
from talkies.tasks.labels.metrics import report, summary
from talkies.tasks.labels.thresholds import tune_thresholds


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
    rows = np.append(0, np.random.default_rng(seed).integers(len(truth), size=len(truth)))
    got = measure(scores, scores >= 0.5, truth, np.bincount(rows, minlength=len(truth))[None])
    expected = summary(scores[rows], scores[rows] >= 0.5, truth[rows])
    del expected["ece"]
    assert {name: got[name][0] for name in expected} == pytest.approx(expected, abs=1e-6)


def test_calibration_error_is_the_mean_gap_over_bins():
    probs = np.array([[0.1, 0.9]] * 4)
    truth = np.array([[False, True]] * 3 + [[True, True]])
    assert summary(probs, probs > 0.5, truth)["ece"] == pytest.approx((0.15 + 0.1) / 2)


@given(st.integers(0, 999))
def test_no_threshold_beats_the_tuned_one(seed):
    scores, truth = example(seed, n=80)

    def f1(chosen, labels):
        return 2 * (chosen & truth)[:, labels].sum() / (chosen[:, labels].sum() + truth[:, labels].sum())

    for rule, labels in (("global", slice(None)), ("per_label", 1)):
        best = max(f1(scores >= cut, labels) for cut in np.unique(scores))
        assert f1(scores >= tune_thresholds(scores, truth, rule), labels) == pytest.approx(best)


def test_a_label_without_positives_is_left_out_of_macro_averages():
    truth = np.array([[True, False], [False, False]])
    scores = report(answer_table([], ["seen", "unseen"], truth * 0.8 + 0.1, truth, truth), resamples=5)
    assert scores["macro_f1"] == 1
    assert scores["map"] == 1
    assert scores["per_label"]["unseen"]["f1"] is None


def test_intervals_hold_the_score_and_narrow_with_more_texts():
    widths = []
    for n in (40, 640):
        scores, truth = example(0, n)
        result = report(answer_table([], list("abc"), scores, scores >= 0.5, truth), resamples=100)
        low, high = result["intervals"]["micro_f1"]
        assert low < result["micro_f1"] < high
        widths.append(high - low)
    assert 2.5 < widths[0] / widths[1] < 6

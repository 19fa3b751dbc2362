"""Intervals hold their own scores, and the population's about as often as they say."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from talkies.linear.calibration import sigmoid
from talkies.tasks.intervals import wilson_interval
from talkies.tasks.labels.answers import answer_table
from talkies.tasks.labels.metrics import report
from talkies.tasks.scoring import scoring_of


def answers(draw, n_texts, signal=1.0):
    """Calibrated probabilities for labels from common to rare."""
    probs = sigmoid(signal * draw.normal(size=(n_texts, 6)) + np.linspace(0, -3.5, 6))
    return answer_table([], list("abcdef"), probs, probs > 0.3, draw.random(probs.shape) < probs)


def table(task, draw, n_items):
    ids = {"id": np.arange(n_items)}
    if task == "level":
        true = draw.normal(size=n_items)
        return ids | {"true": true, "predicted": true + draw.normal(size=n_items)}
    if task == "search":
        ranks = draw.geometric(0.6, n_items)
        return ids | {"mrr": 1 / ranks, "first": ranks == 1, "top_ten": ranks <= 10}
    true = draw.choice(list("abc"), n_items, p=[0.75, 0.15, 0.1]).astype(object)
    return ids | {"true": true, "predicted": np.where(draw.random(n_items) < 0.6, true, "a")}


def assert_inside(scores):
    for name, interval in scores["intervals"].items():
        assert interval is None or interval[0] <= scores[name] <= interval[1], name


def test_the_interval_of_a_plain_share_is_wilsons():
    expected = stats.binomtest(30, 100).proportion_ci(method="wilson")
    assert wilson_interval(0.3, (0.3 * 0.7 / 100) ** 0.5, n_items=10**6) == pytest.approx(expected, abs=1e-5)


def test_a_perfect_score_on_few_items_is_not_certain():
    low, high = wilson_interval(1.0, 0.0, n_items=8)
    assert 0.5 < low < 0.7
    assert high == 1


@settings(max_examples=30)
@given(st.integers(0, 999), st.integers(1, 30), st.sampled_from([0, 1, 30]), st.sampled_from([1, 2, 50]))
def test_every_score_is_inside_its_interval(seed, n_items, signal, resamples):
    draw = np.random.default_rng(seed)
    scores = report(answers(draw, n_items, signal), resamples)
    for some in (scores, *scores["per_label"].values()):
        assert_inside(some)
    for task in ("level", "search", "words"):
        assert_inside(scoring_of(task).report(table(task, draw, n_items), resamples))


def test_label_intervals_cover_the_population():
    draw = np.random.default_rng(0)
    population = report(answers(draw, 50_000), 0)
    population["ece"] = 0
    samples = [report(answers(draw, 40), 60) for _ in range(100)]
    for name in ("micro_f1", "macro_f1", "map", "exact_match", "ece"):
        lows, highs = np.array([sample["intervals"][name] for sample in samples]).T
        assert np.mean((lows <= population[name]) & (population[name] <= highs)) >= 0.9, name
        assert np.mean(highs - lows) < 0.45, name


@pytest.mark.parametrize("task", ["level", "search", "words"])
def test_other_tasks_intervals_cover_the_population(task):
    draw = np.random.default_rng(0)
    scoring = scoring_of(task)
    population = scoring.measure(table(task, draw, 50_000))
    samples = [scoring.report(table(task, draw, 30), 40) for _ in range(100)]
    for name, value in population.items():
        lows, highs = np.array([sample["intervals"][name] for sample in samples]).T
        assert np.mean((lows <= value) & (value <= highs)) >= 0.88, name

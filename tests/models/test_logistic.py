import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, sparse
from sklearn.linear_model import LogisticRegression
from talkies.linear.calibration import fit_platt, sigmoid
from talkies.linear.gram import gram
from talkies.linear.logistic import fit_logistic


def example(seed):
    draw = np.random.default_rng(seed)
    features = (draw.random((60, 90)) * (draw.random((60, 90)) < draw.random(90) ** 3)).astype(np.float32)
    return features, draw.random((60, 3)).argsort(0) < [2, 10, 40]


@given(st.integers(0, 999))
def test_dot_products(seed):
    features = example(seed)[0]
    np.testing.assert_allclose(gram(sparse.csr_matrix(features)), features @ features.T + 1, rtol=1e-5)


@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize("form", [np.array, sparse.csr_matrix])
def test_the_weights_answer_as_scikit_learn_does(balanced, form):
    features, truth = example(0)
    weights, bias = fit_logistic(form(features), truth, 30, balanced)
    peer = LogisticRegression(C=30, solver="liblinear", tol=1e-8, class_weight="balanced" if balanced else None)
    expected = np.stack([peer.fit(features, present).decision_function(features) for present in truth.T], 1)
    np.testing.assert_allclose(features @ weights + bias, expected, atol=0.02)


def test_labels_that_never_vary():
    weights, bias = fit_logistic(example(0)[0], np.tile([True, False], (60, 1)), 1, True)
    assert not weights.any()
    assert sigmoid(bias) == pytest.approx([60.5 / 61, 0.5 / 61], rel=1e-5)


@given(st.integers(0, 999), st.sampled_from([-1, 0, 1, 30]))
def test_platt_scaling_finds_the_best_rising_curve(seed, gap):
    draw = np.random.default_rng(seed)
    truth = np.arange(50) < 1 + seed % 30
    scores = draw.normal(size=50) + gap * truth
    n = truth.sum()
    targets = np.where(truth, (n + 1) / (n + 2), 1 / (52 - n))

    def loss(line):
        return (np.logaddexp(0, logits := line[0] * scores + line[1]) - targets * logits).sum()

    found = fit_platt(scores, truth)
    least = 0.05 / scores.std()
    assert found[0] >= least - 1e-6
    assert loss(found) <= optimize.minimize(loss, [1, 0], bounds=[(least, None), (None, None)]).fun + 1e-6

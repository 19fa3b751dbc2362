"""With few texts, calibration and thresholds leave a model no worse than it was."""

import json
import random

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.metrics import f1_score
from support import SAMPLE, TINY, metrics_of, read_csv, train, write_csv
from talkies.linear.calibration import IDENTITY, log_loss, logit, rescaled, sigmoid
from talkies.models.tfidf.ridge import calibrate_labels, solve_centred_ridge
from talkies.tasks.labels.tuning import tune


def faint_texts(draw, n_texts):
    """As films are: alike for the most part, with a little that tells one of six labels."""
    truth = np.eye(6, dtype=bool)[np.arange(n_texts) % 6]
    features = 1 + draw.normal(size=(n_texts, 3000))
    features[:, :600] += 0.4 * truth.repeat(100, 1)
    return features / np.linalg.norm(features, axis=1, keepdims=True), truth


@pytest.mark.parametrize("seed", range(3))
def test_calibrated_ridge_ranks_labels_as_well_as_scikit_learns(seed):
    draw = np.random.default_rng(seed)
    features, truth = faint_texts(draw, 36)
    new_features, new_truth = faint_texts(draw, 300)
    dual, left_out = solve_centred_ridge(sparse.csr_matrix(features), truth.astype(float), 0.6)
    slopes, offsets = np.array(calibrate_labels(left_out, truth)).T
    probs = sigmoid(slopes * ((new_features @ features.T + 1) @ dual) + offsets)
    plain = Ridge(0.6).fit(features, truth).predict(new_features)
    ours, theirs = (np.mean(scores.argmax(1) == new_truth.argmax(1)) for scores in (probs, plain))
    assert ours >= theirs - 0.03
    assert probs.std(0).min() > 0.05


def test_centred_leave_one_out_scores_equal_refitting():
    draw = np.random.default_rng(0)
    features = sparse.csr_matrix(draw.random((8, 20)))
    targets = draw.random((8, 2))
    dual, _ = solve_centred_ridge(features[1:], targets[1:], 0.5)
    refitted = ((features[:1] @ features[1:].T).toarray() + 1) @ dual
    np.testing.assert_allclose(solve_centred_ridge(features, targets, 0.5)[1][:1], refitted)


def calibrated(draw, n_texts):
    probs = sigmoid(2 * draw.normal(size=(n_texts, 5)) - 2)
    return probs, draw.random(probs.shape) < probs


@pytest.mark.parametrize("rule", ["global", "scaled", "per_label"])
@pytest.mark.parametrize("n_texts", [1, 6, 20])
def test_tuning_on_few_texts_does_not_spoil_a_good_model(rule, n_texts):
    draw = np.random.default_rng(0)
    probs, truth = calibrated(draw, 1000)
    f1s = []
    losses = []
    for _ in range(10):
        tuning = tune(*calibrated(draw, n_texts), rule, truth.mean(0), ample=False)
        tuned = rescaled(probs, *tuning.calibration)
        f1s.append(f1_score(truth.ravel(), (tuned >= tuning.thresholds).ravel()))
        losses.append(log_loss(logit(tuned), truth).mean())
    assert np.mean(f1s) >= f1_score(truth.ravel(), probs.ravel() >= 0.5) - 0.005
    assert np.mean(losses) <= log_loss(logit(probs), truth).mean() + 0.02


def test_tuning_on_few_texts_still_mends_a_timid_model():
    probs, truth = calibrated(np.random.default_rng(0), 40)
    tuning = tune(rescaled(probs, 0.25, -1), truth, "global", truth.mean(0), ample=False)
    assert tuning.calibration[0] == pytest.approx(4, rel=0.4)


def manifest_of(run):
    return json.loads((run / "export/export.json").read_text())


@pytest.fixture
def one_validation_row(tmp_path):
    (tmp_path / "subtitles").symlink_to(SAMPLE / "subtitles")
    rows = read_csv(SAMPLE / "labels.csv")
    random.Random(0).shuffle(rows)
    marks = ["val", *["test"] * 15, *[""] * (len(rows) - 16)]
    table = [[row["id"], row["genres"], mark] for row, mark in zip(rows, marks, strict=True)]
    write_csv(tmp_path / "labels.csv", "id,genres,split", table)
    return f"data.path={tmp_path}"


def test_one_validation_row_is_made_up_for_by_cross_validation(tmp_path, one_validation_row):
    tuned = train(tmp_path / "tuned", "+experiment=genre_tfidf", one_validation_row)
    plain = train(tmp_path / "plain", "+experiment=genre_tfidf", one_validation_row, "task.thresholds=model")
    assert manifest_of(tuned)["calibration"][0] > 1
    assert metrics_of(tuned)["test"]["micro_f1"] >= metrics_of(plain)["test"]["micro_f1"]
    assert metrics_of(tuned)["test"]["ece"] < metrics_of(plain)["test"]["ece"]


def test_a_costly_model_with_one_validation_row_keeps_its_own_values(tmp_path, one_validation_row):
    manifest = manifest_of(train(tmp_path / "run", *TINY, "trainer.max_steps=1", one_validation_row))
    assert tuple(manifest["calibration"]) == IDENTITY
    assert manifest["thresholds"] is None


def test_no_validation_share_takes_no_row(tmp_path):
    run = train(tmp_path / "tfidf", "+experiment=genre_tfidf", "task.val_share=0")
    metrics = metrics_of(run)
    assert metrics["data"]["val"] == 0
    assert metrics["data"]["train"] + metrics["data"]["test"] == 56
    assert manifest_of(run)["calibration"][0] > 1
    with pytest.raises(SystemExit, match="needs a validation set"):
        train(tmp_path / "neural", *TINY, "task.val_share=0")

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from support import SAMPLE, TINY, WESTERN, metrics_of, read_csv, train, write
from talkies import Classifier, read_file
from talkies.data.texts import PlainTexts
from talkies.features.tfidf import Tfidf
from talkies.features.words import term_step
from talkies.linear.calibration import fit_platt, sigmoid
from talkies.linear.ridge import solve_ridge

RIDGE = ["+experiment=genre_ridge", "cleaning.sounds=true", "cleaning.lyrics=true", "cleaning.speakers=true"]


def test_tfidf_agrees_with_scikit_learn():
    texts = [read_file(file).text for file in sorted(SAMPLE.glob("*/*.srt"))] + ["Café, CAFÉ… l’été"]
    rows = PlainTexts(texts).derive(term_step(pairs=False))
    ours = Tfidf.fit(rows, 1, idf_power=1).matrix(rows)
    theirs = TfidfVectorizer(sublinear_tf=True, token_pattern=r"\w+").fit_transform(texts)
    np.testing.assert_allclose((ours @ ours.T).toarray(), (theirs @ theirs.T).toarray(), atol=1e-5)
    assert ours.shape == theirs.shape


@given(st.integers(0, 999))
def test_leave_one_out_scores_equal_refitting(seed):
    draw = np.random.default_rng(seed)
    features = draw.random((8, 20))
    targets = draw.random((8, 2))
    with_intercept = np.c_[features, np.ones(8)]
    refitted = Ridge(0.5, fit_intercept=False).fit(with_intercept[1:], targets[1:]).predict(with_intercept[:1])
    np.testing.assert_allclose(solve_ridge(sparse.csr_matrix(features), targets, 0.5)[1][:1], refitted)


def test_calibration_recovers_the_true_curve():
    draw = np.random.default_rng(0)
    scores = draw.normal(3, 2, 20_000)
    assert fit_platt(scores, draw.random(20_000) < sigmoid(1.5 * scores - 5)) == pytest.approx((1.5, -5), abs=0.15)


@pytest.fixture
def with_extra_labels(tmp_path):
    (tmp_path / "subtitles").symlink_to(SAMPLE / "subtitles")
    rows = read_csv(SAMPLE / "labels.csv")
    write(tmp_path / "labels.csv", (SAMPLE / "labels.csv").read_text())
    tags = (
        f"{row['id']},{'Horses' * ('Western' in row['genres'])}|{'Noise' * (i % 3 == 0)}\n"
        for i, row in enumerate(rows)
    )
    write(tmp_path / "tags.csv", "id,tags\n" + "".join(tags))
    return [f"data.path={tmp_path}", "data.extra_labels=[tags]", "task.min_extra_documents=5"]


def test_only_predictable_extra_labels_are_given(tmp_path, with_extra_labels):
    run = train(tmp_path / "run", *RIDGE, *with_extra_labels, "model.min_extra_ap=0.8", "task.refit=true")
    answer = Classifier(run).classify_text(WESTERN)
    assert answer.labels == ["Western"]
    assert answer.extra_labels == ["Horses"]
    assert list(answer.extra_scores) == ["Horses"]
    data = metrics_of(run)["data"]
    assert len((run / "export/learnt_from.txt").read_text().split()) == data["train"] + data["val"]


def test_extra_targets_change_training_but_not_the_labels(tmp_path, with_extra_labels):
    runs = [train(tmp_path / weight, *TINY, *with_extra_labels, f"model.extra_weight={weight}") for weight in "02"]
    without, extra = (Classifier(run).classify_text(WESTERN).scores for run in runs)
    assert without.keys() == extra.keys()
    assert without != extra


def test_a_student_can_learn_from_its_teacher_alone(tmp_path, tfidf_run):
    prior = train(tmp_path / "prior", "+experiment=genre_prior")
    scores = [
        metrics_of(
            train(
                tmp_path / f"by_{teacher.name}",
                *TINY,
                "trainer.max_steps=25",
                f"model.teacher={teacher}",
                "model.teacher_weight=1",
            )
        )
        for teacher in (tfidf_run, prior)
    ]
    assert scores[0]["test"]["map"] > scores[1]["test"]["map"] + 0.2


def test_a_blend_stands_alone_and_is_no_worse_on_validation(tmp_path, tfidf_run, neural_run):
    prior = train(tmp_path / "prior", "+experiment=genre_prior")
    run = train(tmp_path / "blend", "model=blend", f"model.runs=[{prior},{tfidf_run},{neural_run}]")
    assert metrics_of(run)["val"]["map"] >= max(metrics_of(member)["val"]["map"] for member in (tfidf_run, neural_run))
    prior.rename(tmp_path / "gone")
    assert Classifier(run).classify_text(WESTERN).labels == ["Western"]
    with pytest.raises(SystemExit, match="other cleaning"):
        train(tmp_path / "other", "+experiment=genre_blend", f"model.runs=[{tfidf_run},{neural_run}]")


def test_what_a_teacher_learnt_from_is_not_tested_on(tmp_path, tfidf_run):
    run = train(tmp_path, *RIDGE, f"model.teacher={tfidf_run}", "task.split_seed=1")
    unseen = {row["id"] for side in ("val", "test") for row in read_csv(tfidf_run / f"{side}_predictions.csv")}
    assert set() < {row["id"] for row in read_csv(run / "test_predictions.csv")} < unseen

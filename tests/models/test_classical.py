from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import arff
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import mutual_info_score
from support import SAMPLE, WESTERN, metrics_of, read_csv, train
from talkies import Classifier
from talkies.data.texts import PlainTexts
from talkies.features.lemmas import LemmaTerms
from talkies.features.selection import information_gain
from talkies.models.classical.fitting import forest_arrays
from talkies.models.classical.joint import classifier_chain, with_labels
from talkies.models.classical.learners import Softmax

STUDY = ["+experiment=genre_classical", "data.within_labels=[]", "task.folds=3", "model.trees=20", "model.select=60"]


def terms(text, wordnet="none", depth=1, domains=False):
    [row] = PlainTexts([text]).derive(LemmaTerms(wordnet, depth, domains).named)
    return dict(zip(row["names"], row["counts"], strict=True))


def test_lemmas_without_stop_words_or_first_names():
    assert terms("Rose picked a rose and\nthe children picked more roses.") == {"pick": 2, "rose": 2, "child": 1}


def test_wordnet_conditions():
    assert terms("It is a bird.", "replace") == {"vertebrate.n.01": 1}
    assert terms("It is a bird.", "add", depth=2) == {"bird": 1, "vertebrate.n.01": 1, "chordate.n.01": 1}
    assert "topic:military.n.01" in terms("It is a battle.", "replace", domains=True)
    assert terms("They attack.", "replace") != terms("It was an attack.", "replace")


@given(st.integers(0, 999))
def test_information_gain_is_mutual_information(seed):
    draw = np.random.default_rng(seed)
    features = draw.poisson(1, (30, 3))
    truth = draw.random((30, 2)) < 0.4
    expected = [sum(mutual_info_score(column > np.median(column), label) for label in truth.T) for column in features.T]
    np.testing.assert_allclose(information_gain(features, truth), expected, atol=1e-5)


def test_forest_arrays_predict_as_the_forest_does():
    draw = np.random.default_rng(0)
    features, new = draw.random((2, 60, 5), np.float32)
    forest = RandomForestClassifier(7, random_state=0).fit(features, draw.integers(3, size=60))
    np.testing.assert_allclose(forest_arrays(forest).probabilities(new), forest.predict_proba(new), atol=1e-6)


@given(st.integers(0, 999))
def test_a_chain_finds_the_mode_of_the_joint_distribution(seed):
    draw = np.random.default_rng(seed)
    learners = [Softmax(draw.normal(size=(2 + 2 * i, 2)), np.zeros(2)) for i in range(4)]
    features = draw.normal(size=(1, 2))
    sets = np.array(list(product([False, True], repeat=4)))
    joint = np.prod(
        [
            learner.probabilities(with_labels(features.repeat(16, 0), sets[:, :i]))[range(16), sets[:, i].astype(int)]
            for i, learner in enumerate(learners)
        ],
        axis=0,
    )
    marginals, chosen = classifier_chain(learners, features)
    assert (chosen[0] == sets[joint.argmax()]).all()
    np.testing.assert_allclose(marginals[0], joint @ sets)


@pytest.mark.parametrize(("method", "base"), list(product(["binary", "chain", "powerset"], ["bayes", "svm", "forest"])))
def test_every_method_and_base_learns_and_exports(tmp_path, method, base):
    run = train(tmp_path, *STUDY, f"model.method={method}", f"model.base={base}", "model.wordnet=add")
    scores = metrics_of(run)
    rows = read_csv(run / "test_predictions.csv")
    assert scores["test"]["map"] > scores["prior"]["map"] + 0.3
    assert sorted(row["id"] for row in rows) == [row["id"] for row in read_csv(SAMPLE / "labels.csv")]
    answer = Classifier(run).classify(SAMPLE / f"subtitles/{rows[0]['id']}.srt")
    assert "|".join(sorted(answer.labels)) == rows[0]["predicted"]
    assert next(iter(Classifier(run).classify_text(WESTERN).scores)) == "Western"


def test_arff_and_a_subset_of_labels(tmp_path):
    run = train(tmp_path, *STUDY, "data.within_labels=[crime,western]", "arff=true")
    assert metrics_of(run)["labels"] == ["Crime", "Western"]
    assert metrics_of(run)["data"]["test"] == 23
    (train_rows, header), (test_rows, _) = (arff.loadarff(run / f"arff/{side}.arff") for side in ("train", "test"))
    assert len(train_rows) + len(test_rows) == 23
    assert len(header.names()) == 62
    assert header.names()[:2] == ["Crime", "Western"]
    assert (train_rows["Western"][train_rows["w_horse"] > 0] == b"1").all()

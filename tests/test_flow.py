"""Folds, scoring, blends and seen texts work alike for every task."""

import pytest
from omegaconf import OmegaConf
from support import SAMPLE, metrics_of, read_csv, run_cli, train, write, write_csv
from talkies import Segmenter
from talkies.tasks.lead import same_person

TILING = ["+experiment=segment_tiling", "model.w=0", "model.k=[2,4]"]


@pytest.fixture(scope="module")
def experiments(inputs, tmp_path_factory):
    """By task: a cheap experiment, and how many items its data has."""
    names = [
        [f"{first}{second}{end}", gender]
        for first in "bdkl"
        for second in "aeiou"
        for end, gender in (("na", "female"), ("rd", "male"))
    ]
    words = write_csv(
        tmp_path_factory.mktemp("words") / "names.csv",
        "name,gender,split",
        [[*row, "test" if i % 5 == 0 else ""] for i, row in enumerate(names)],
    )
    paths = {name: f"data.path={path}" for name, path in inputs.corpora.items()}
    return {
        "labels": (["+experiment=genre_ridge", paths["folder"]], 40),
        "level": (["+experiment=level_formulas", paths["rated"]], 60),
        "search": ([*inputs.overrides("search_static"), "trainer.max_steps=1"], 40),
        "segments": ([*TILING, paths["segmented"], "data.most.train=null"], 18),
        "similarity": (["+experiment=similarity_fast", paths["described"]], 40),
        "words": (["+experiment=words", f"data.path={words}"], 40),
    }


@pytest.mark.parametrize("task", ["level", "search", "segments", "similarity"])
def test_folds_test_every_item_once(experiments, tmp_path, task):
    options, n_items = experiments[task]
    run = train(tmp_path, *options, "task.folds=2", "task.val_share=0.4")
    ids = [row["id"] for row in read_csv(run / "test_predictions.csv")]
    assert len(set(ids)) == len(ids) == n_items
    assert metrics_of(run)["data"]["folds"] == 2
    assert run_cli("report", run).exit_code == 0


@pytest.mark.parametrize("task", ["labels", "level", "search", "segments", "similarity", "words"])
def test_an_export_scores_as_its_run_did(experiments, tmp_path, task):
    options, _ = experiments[task]
    run = train(tmp_path / "run", *options)
    scored = train(tmp_path / "scored", *options, f"score={run}")
    metric = metrics_of(run)["metric"]
    assert metrics_of(scored)["test"][metric] == pytest.approx(metrics_of(run)["test"][metric], abs=1e-4)


def test_texts_that_a_model_learnt_from_are_never_scored(tfidf_run, tmp_path):
    sizes = metrics_of(tfidf_run)["data"]
    scored = metrics_of(train(tmp_path / "all", f"score={tfidf_run}"))["data"]
    assert scored["seen_in_training"] == sizes["train"]
    assert scored["test"] == sizes["val"] + sizes["test"]

    held_out = {row["id"] for row in read_csv(tmp_path / "all/test_predictions.csv")}
    (tmp_path / "subtitles").symlink_to(SAMPLE / "subtitles")
    learnt = [[row["id"], row["genres"]] for row in read_csv(SAMPLE / "labels.csv") if row["id"] not in held_out]
    write_csv(tmp_path / "labels.csv", "id,genres", learnt)
    with pytest.raises(SystemExit, match="No test document is left"):
        train(tmp_path / "none", f"score={tfidf_run}", f"data.path={tmp_path}")


def test_a_blend_of_segmenters_finds_the_better_member_and_exports(inputs, tmp_path):
    data = f"data.path={inputs.corpora['segmented']}"
    good = train(tmp_path / "good", *TILING, data)
    untrained = train(tmp_path / "untrained", *inputs.overrides("segment_tiny"), "trainer.max_steps=1")
    blend = train(tmp_path / "blend", "+experiment=segment_blend", data, f"model.runs=[{untrained},{good}]")
    assert metrics_of(blend)["test"]["f1"] > metrics_of(untrained)["test"]["f1"] + 0.3
    assert len(Segmenter(blend).segment(SAMPLE / "subtitles/scene01.srt", count=2).segments) == 2


@pytest.mark.parametrize(
    "options",
    [
        ["model=letters"],
        ["model=lead"],
        ["+experiment=words", "data.path=x", "model=ridge"],
        ["+experiment=search_static", "model=blend", "model.runs=[a,b]"],
    ],
)
def test_a_model_of_another_task_is_refused(tmp_path, options):
    with pytest.raises(SystemExit, match="not a model for this task"):
        train(tmp_path, *options)


NEW_MODEL = """
from dataclasses import dataclass

from talkies.models.prior import LabelPrior
from talkies.settings import Count, Location


@dataclass
class Newcomer:
    offset: float
    rounds: Count
    lexicon: Location
    notes: str
    pooling: str

    def fit(self, problem, run):
        return LabelPrior().fit(problem, run)
"""


def test_a_new_model_declares_its_own_limits_and_paths(tmp_path, monkeypatch):
    write(tmp_path / "newcomer.py", NEW_MODEL)
    for name in ("words", "notes.txt", "mean"):
        write(tmp_path / name, "")
    settings = "_target_: newcomer.Newcomer\noffset: -1\nrounds: 1\nlexicon: words\nnotes: notes.txt\npooling: mean\n"
    write(tmp_path / "conf/model/newcomer.yaml", settings)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    options = ["model=newcomer", f"hydra.searchpath=[file://{tmp_path}/conf]"]
    saved = OmegaConf.load(train(tmp_path / "run", *options) / "config.yaml").model
    assert [saved.lexicon, saved.notes, saved.pooling] == [f"{tmp_path}/words", f"{tmp_path}/notes.txt", "mean"]
    with pytest.raises(SystemExit, match="cannot be below 0"):
        train(tmp_path / "negative", *options, "model.rounds=-1")


@pytest.mark.parametrize(
    ("true", "found", "same"),
    [
        ("Elizabeth Bennet", "Elizabeth", True),
        ("Elizabeth Bennet", "Miss Elizabeth", True),
        ("Elizabeth Bennet", "Mr Bennet", False),
        ("Elizabeth Bennet", "Mrs Bennet", False),
        ("Elizabeth Bennet", "Jane Bennet", False),
        ("Ebenezer Scrooge", "Scrooge", True),
        ("Mr Darling", "Mrs Darling", False),
        ("Ahab", "Captain Ahab", True),
        ("Ahab", None, False),
        ("various", None, True),
    ],
)
def test_names_are_scored_strictly(true, found, same):
    assert same_person(true, found) == same

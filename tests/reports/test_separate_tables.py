"""Only like is ranked with like, and one run's damage does not hide the others."""

import json
import shutil

import pytest
from support import json_lines, metrics_of, run_cli, train
from talkies import TalkiesError


@pytest.fixture(scope="module")
def runs(tmp_path_factory, tfidf_run):
    folder = tmp_path_factory.mktemp("unlike")
    shutil.copytree(tfidf_run, folder / "first")
    for name, options in {
        "alike": ["model.c=1"],
        "other test set": ["task.split_seed=1"],
        "other metric": ["task.metric=micro_f1"],
        "no validation": ["task.val_share=0"],
    }.items():
        train(folder / name.replace(" ", "_"), "+experiment=genre_tfidf", *options)
    return folder


def test_each_test_set_and_ranking_score_has_its_own_table(runs, tmp_path):
    tables = {}
    for record in json_lines(run_cli("report", runs, "--json")):
        tables.setdefault(record["table"], set()).add(record["folders"].rpartition("/")[2])
    assert sorted(map(sorted, tables.values())) == [
        ["alike", "first"],
        ["no_validation"],
        ["other_metric"],
        ["other_test_set"],
    ]
    assert run_cli("report", runs).stdout.count("Ranked by") == 4
    run_cli("report", runs / "first", runs / "other_test_set", "--html", tmp_path / "page.html")
    assert (tmp_path / "page.html").read_text().count('src="data:image/png') == 4


def test_only_runs_on_one_test_set_are_paired(runs):
    assert "over 1 pair(s)" in run_cli("report", runs, "--compare", "model.c").stdout
    with pytest.raises(TalkiesError, match="same test documents"):
        run_cli("report", runs, "--compare", "task.split_seed")


def test_a_run_that_stored_percentiles_is_ranked_with_new_intervals(runs, tmp_path):
    old = shutil.copytree(runs / "alike", tmp_path / "old")
    metrics = metrics_of(old)
    expected = metrics["test"]["intervals"]["map"]
    del metrics["test"]["resamples"]
    metrics["test"]["intervals"]["map"] = [0.1, 0.2]
    (old / "metrics.json").write_text(json.dumps(metrics))
    records = json_lines(run_cli("report", old, runs / "first", "--json"))
    assert [record["table"] for record in records] == [1, 1]
    assert [[r["map_low"], r["map_high"]] for r in records if r["model.c"] == 1] == [pytest.approx(expected)]


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("config.yaml", b"model: [1"),
        ("config.yaml", b""),
        ("config.yaml", b"- a list"),
        ("config.yaml", b"a: \xff\x00"),
        ("config.yaml", b"a: &a {b: *a}"),
        ("metrics.json", b'{"name": '),
        ("metrics.json", b"[]"),
        ("metrics.json", b'{"accuracy": 1}'),
        ("metrics.json", b'{"name": "a", "metric": "map", "test": {"map": "high"}}'),
        ("test_predictions.csv", b""),
        ("test_predictions.csv", b"id,true,predicted\na,b"),
    ],
)
def test_a_damaged_run_is_named_and_the_rest_are_ranked(runs, tmp_path, file, content):
    damaged = shutil.copytree(runs / "first", tmp_path / "damaged")
    (damaged / file).write_bytes(content)
    result = run_cli("report", damaged, runs / "first")
    assert result.exit_code == 1
    assert f"{damaged}: {file} is damaged" in result.stderr
    assert "genre_tfidf" in result.stdout
    with pytest.raises(TalkiesError, match=f"{file} is damaged"):
        run_cli("report", damaged)

"""Run folders of earlier versions resume, are scored and appear in reports."""

import inspect
import json
import shutil

import pytest
from omegaconf import OmegaConf
from support import ROOT, SAMPLE, json_lines, metrics_of, read_csv, run_cli, train
from talkies.harness.config import target_of
from talkies.reports.migrations import migrated

V1 = ROOT / "tests/stored/v1/training"


@pytest.fixture(params=["v1", "v2"])
def stored(request, tmp_path, monkeypatch):
    """The stored configs name `encoder` and `sample` by relative paths."""
    folder = shutil.copytree(ROOT / "tests/stored" / request.param / "training", tmp_path / "stored")
    shutil.copytree(SAMPLE, folder / "sample")
    monkeypatch.chdir(folder)
    return folder


def test_an_unfinished_run_ends_as_it_would_have(stored):
    run = train(stored / "unfinished", "resume=unfinished")
    got, expected = (metrics_of(folder)["training"]["history"][-1] for folder in (run, stored / "finished"))
    assert got["loss"] == pytest.approx(expected["loss"], rel=1e-4)
    assert got["map"] == pytest.approx(expected["map"])
    assert "Resuming after step 5" in (run / "train.log").read_text()
    [first, second] = json_lines(run_cli("report", stored, "--json"))
    assert first["table"] == second["table"]


@pytest.mark.parametrize("stored", ["v1"], indirect=True)
def test_a_run_of_format_1_resumes_though_its_texts_are_now_read_differently(stored):
    for film in (stored / "sample/subtitles").iterdir():
        film.write_text(film.read_text().replace(" the ", " thé "))
    assert metrics_of(train(stored / "unfinished", "resume=unfinished"))["training"]["steps"] == 10
    (stored / "unfinished/metrics.json").unlink()
    with pytest.raises(SystemExit, match="training data has changed"):  # its checkpoint is now of today's format
        train(stored / "unfinished", "resume=unfinished", f"data.path={SAMPLE}")


def test_an_encoder_export_gives_its_old_answers(stored):
    old = {row["id"]: float(row["p(Crime)"]) for row in read_csv(stored / "finished/test_predictions.csv")}
    run = train(stored / "scored", "score=finished", "data.path=sample")
    new = {row["id"]: float(row["p(Crime)"]) for row in read_csv(run / "test_predictions.csv")}
    assert {id: new[id] for id in old} == pytest.approx(old, abs=1e-4)


@pytest.mark.parametrize("group", ["data", "task", "model"])
def test_every_class_and_setting_of_format_1_has_a_successor(group):
    for target, names in json.loads((V1 / "settings.json").read_text())[group].items():
        config = migrated({group: {"_target_": target, **dict.fromkeys(names)}}, V1)
        successor = target_of(OmegaConf.create(config), group)
        parameters = inspect.signature(successor).parameters
        required = {name for name, parameter in parameters.items() if parameter.default is parameter.empty}
        assert required - {"cleaning"} <= config[group].keys() - {"_target_"} <= parameters.keys(), target


@pytest.mark.parametrize("stored", ["v1"], indirect=True)
def test_a_newer_config_is_refused(stored):
    config = stored / "unfinished/config.yaml"
    config.write_text("format_version: 99\n" + config.read_text())
    with pytest.raises(SystemExit, match="has format 99"):
        train(stored / "unfinished", "resume=unfinished")

"""A run never destroys what is in its folder."""

import os
import shutil
import subprocess
import sys

import pytest
from support import ROOT, SAMPLE, TINY, metrics_of, stopped_after_first_checkpoint, train, write
from talkies import Classifier


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "config", ["lr: 0.1\n", "- a list\n", "a: [unclosed\n", "name: ${missing}\n", b"\xff\xfe\x00", ""]
)
def test_resuming_a_folder_that_is_not_a_run_changes_nothing(tmp_path, config):
    write(tmp_path / "config.yaml", config)
    write(tmp_path / "export/mine.txt", "a year's work")
    before = contents(tmp_path)
    with pytest.raises(SystemExit, match=r"not a run folder|cannot be read"):
        train(tmp_path, f"resume={tmp_path}")
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["config.yaml", "train.log", "plots/mine.png", "export/mine.txt", "findings.csv"])
def test_a_run_refuses_to_replace_the_users_files(tmp_path, name):
    write(tmp_path / name, "mine: 1\n")
    before = contents(tmp_path)
    with pytest.raises(SystemExit, match="would replace"):
        train(tmp_path, "+experiment=genre_prior")
    assert contents(tmp_path) == before


def test_a_failed_start_may_be_tried_again_unless_its_config_was_edited(tmp_path):
    for folder in ("plain", "edited"):
        write(tmp_path / folder / "notes.txt", "mine")
        with pytest.raises(SystemExit, match="not a folder"):
            train(tmp_path / folder, "data.path=nowhere")
    config = tmp_path / "edited/config.yaml"
    os.utime(config, (config.stat().st_mtime + 9,) * 2)
    with pytest.raises(SystemExit, match="would replace"):
        train(tmp_path / "edited", "+experiment=genre_prior")
    assert metrics_of(train(tmp_path / "plain", "+experiment=genre_prior"))["name"] == "genre_prior"
    assert (tmp_path / "plain/notes.txt").read_text() == "mine"


def test_an_export_and_a_config_outlive_a_resume_that_fails(tmp_path):
    run = train(tmp_path / "run", "+experiment=genre_tfidf", f"data.path={shutil.copytree(SAMPLE, tmp_path / 'old')}")
    (run / "metrics.json").unlink()  # as if it was killed just before the end
    (tmp_path / "old").rename(tmp_path / "new")
    export = contents(run / "export")
    config = (run / "config.yaml").read_text()
    for options in ([], ["data.path=mistyped"]):
        with pytest.raises(SystemExit, match="not a folder"):
            train(run, f"resume={run}", *options)
    assert contents(run / "export") == export
    assert (run / "config.yaml").read_text() == config
    train(run, f"resume={run}", f"data.path={tmp_path}/new")
    assert Classifier(run).classify(SAMPLE / "subtitles/scene01.srt").labels == ["Western"]
    assert f"{tmp_path}/new" in (run / "config.yaml").read_text()


def test_resuming_a_mistyped_folder_does_not_make_it(tmp_path):
    with pytest.raises(SystemExit, match="not a run folder"):
        train(tmp_path / "typo", f"resume={tmp_path}/typo")
    assert not (tmp_path / "typo").exists()


def test_a_requeued_job_resumes_if_the_folder_is_its_own(tmp_path, monkeypatch):
    with stopped_after_first_checkpoint():
        train(tmp_path, *TINY)
    monkeypatch.setenv("SLURM_RESTART_COUNT", "1")
    with pytest.raises(SystemExit, match="unfinished run"):
        train(tmp_path, *TINY, "trainer.lr=1e-5")
    assert metrics_of(train(tmp_path, *TINY))["training"]["steps"] == 10
    assert "Resuming after step 5" in (tmp_path / "train.log").read_text()
    finished = contents(tmp_path)
    assert contents(train(tmp_path, *TINY)) == finished


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("task.refit=true", "leaves no validation set"),
        ("model.layers=3", "has 2"),
        ("model.teacher=nowhere", "not an export"),
        ("trainer.warmup=100", "share of the steps"),
        ("trainer.lora_rank=4 model.frozen_layers=2", "not frozen"),
        ("seed=-1", "whole number"),
    ],
)
def test_what_can_be_known_is_refused_before_training(tmp_path, option, message):
    with pytest.raises(SystemExit, match=message):
        train(tmp_path / "run", *TINY, *option.split())
    assert not (tmp_path / "run/checkpoints").exists()


def test_ctrl_c_while_importing_is_quiet(tmp_path):
    write(tmp_path / "hydra.py", "raise KeyboardInterrupt")
    environment = os.environ | {"PYTHONPATH": f"{tmp_path}:{ROOT}"}
    done = subprocess.run(
        [sys.executable, "-m", "src.train"], env=environment, cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 130
    assert done.stderr == ""

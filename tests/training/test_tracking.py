import sys

import pytest
from gpu_check.experiments import N_STEPS, train
from support import stopped_after_first_checkpoint
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("MLFLOW_DISABLE_TELEMETRY", "true")
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{tmp_path}/mlflow.db")
    monkeypatch.chdir(tmp_path)
    import mlflow

    return mlflow.MlflowClient()


def test_mlflow_gets_one_record_of_each_run(inputs, tmp_path, store):
    with stopped_after_first_checkpoint():
        train(tmp_path / "run", *inputs.overrides("genre_minilm"), "trainer.tracker=mlflow")
    experiment = [store.get_experiment_by_name("talkies").experiment_id]
    assert [record.info.status for record in store.search_runs(experiment)] == ["FAILED"]
    neural = train(tmp_path / "run", f"resume={tmp_path}/run")
    linear = train(tmp_path / "linear", "+experiment=genre_tfidf", "trainer.tracker=mlflow", "task.bootstrap=0")

    records = {record.info.run_name: record for record in store.search_runs(experiment)}
    assert [record.info.status for record in store.search_runs(experiment)] == ["FINISHED", "FINISHED"]
    assert records["genre_tfidf"].data.metrics["final/test/map"] == linear["test"]["map"]
    record = records["genre_minilm"]
    assert record.data.params["model.chunk_length"] == "64"
    assert record.data.metrics["final/test/micro_f1"] == neural["test"]["micro_f1"]
    assert record.data.metrics["val/loss"] == neural["training"]["history"][-1]["val_loss"]
    assert [point.step for point in store.get_metric_history(record.info.run_id, "train/loss")] == [2, 4, N_STEPS]


@pytest.mark.parametrize("name", ["genre_minilm", "level_encoder", "segment_encoder"])
def test_tensorboard_gets_the_config_the_curves_and_the_results(inputs, tmp_path, name):
    metrics = train(tmp_path, *inputs.overrides(name))
    events = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    assert events.Scalars("val/loss")[-1].value == pytest.approx(metrics["training"]["history"][-1]["val_loss"])
    assert events.Scalars("train/tokens_per_second")[0].value > 0
    assert events.Scalars(f"final/test/{metrics['metric']}")[0].value == pytest.approx(
        metrics["test"][metrics["metric"]]
    )
    [settings] = tmp_path.glob("tensorboard/*/hparams.yml")
    assert "trainer.batch_size: 8" in settings.read_text()


def test_a_tracker_that_is_not_installed_is_named_before_any_work(inputs, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "wandb", None)
    with pytest.raises(SystemExit, match="pip install wandb"):
        train(tmp_path, *inputs.overrides("genre_minilm"), "trainer.tracker=wandb")
    assert not (tmp_path / "checkpoints").exists()

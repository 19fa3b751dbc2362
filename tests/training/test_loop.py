import subprocess
import sys
import time

import pytest
import torch
from safetensors.torch import load_file
from support import ROOT, TINY, metrics_of, train
from talkies.models.chunk_encoder.network import ChunkClassifier


def weights(run, name="last"):
    tensors = load_file(run / f"checkpoints/{name}.safetensors")
    return {key: tensor for key, tensor in tensors.items() if key.startswith("network/")}


def assert_same_training(run, reference):
    got, expected = metrics_of(run), metrics_of(reference)
    for point, wanted in zip(got["training"]["history"], expected["training"]["history"], strict=True):
        assert point == pytest.approx(wanted, abs=1e-3)
    assert got["training"]["tokens"] == expected["training"]["tokens"]
    assert got["test"]["micro_f1"] == expected["test"]["micro_f1"]
    key = "network/head.linear.weight"
    torch.testing.assert_close(weights(run)[key], weights(reference)[key], atol=1e-3, rtol=0)


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    return train(tmp_path_factory.mktemp("reference"), *TINY)


@pytest.mark.parametrize("option", ["trainer.accumulation=4", "trainer.gradient_checkpointing=true"])
def test_saving_memory_does_not_change_the_result(reference, tmp_path, option):
    assert_same_training(train(tmp_path, *TINY, option), reference)


def test_another_attention_kernel_trains_alike_and_is_not_exported(reference, tmp_path):
    assert_same_training(train(tmp_path, *TINY, "trainer.attention=eager"), reference)
    assert "eager" not in (tmp_path / "export/model/encoder/config.json").read_text()


def test_a_killed_run_resumes_to_the_same_weights(tmp_path):
    options = [
        *TINY,
        "trainer.max_steps=40",
        "trainer.checkpoint_every=3",
        "model.dropout=0.1",
        "model.chunk_length=16",
    ]
    killed = tmp_path / "killed"
    with subprocess.Popen([sys.executable, "-m", "src.train", *options, f"hydra.run.dir={killed}"], cwd=ROOT) as job:
        while not (killed / "checkpoints/last.safetensors").exists():
            assert job.poll() is None
            time.sleep(0.01)
        job.kill()
    with pytest.raises(SystemExit, match="resume="):
        train(killed, *options)
    with pytest.raises(SystemExit, match=r"has trainer\.lr=0\.0003"):
        train(killed, f"resume={killed}", "trainer.lr=1")
    train(killed, f"resume={killed}")
    unbroken = train(tmp_path / "unbroken", *options)
    torch.testing.assert_close(weights(killed), weights(unbroken), atol=0, rtol=0)
    assert (killed / "test_predictions.csv").read_text() == (unbroken / "test_predictions.csv").read_text()


def test_early_stopping_exports_the_best_checkpoint(tmp_path):
    run = train(tmp_path, *TINY, "trainer.max_steps=200", "trainer.patience=2")
    training = metrics_of(run)["training"]
    best = max(training["history"], key=lambda point: point["score"])
    assert training["steps"] == best["step"] + 10 < 200
    exported = load_file(run / "export/model/head.safetensors")["linear.weight"]
    assert exported.equal(weights(run, "best")["network/head.linear.weight"])
    assert not exported.equal(weights(run)["network/head.linear.weight"])


def test_divergence_stops_with_advice(tmp_path):
    with pytest.raises(SystemExit, match=r"Lower trainer\.lr"):
        train(tmp_path, *TINY, "trainer.lr=1e30")
    assert not (tmp_path / "checkpoints").exists()


def test_running_out_of_memory_stops_with_advice(tmp_path, monkeypatch):
    monkeypatch.setattr(ChunkClassifier, "forward", lambda *_, **__: torch.empty(2**58))
    with pytest.raises(SystemExit, match=r"even in the smallest passes.*lora_rank"):
        train(tmp_path, *TINY)

import os
import signal
import subprocess
from contextlib import closing

from gpu_check.worker import Worker
from support import ROOT


def test_the_small_version_runs_offline_and_writes_one_report(tmp_path):
    subprocess.run(
        [ROOT / "scripts/gpu-check", "--out", tmp_path], env=os.environ | {"CUDA_VISIBLE_DEVICES": ""}, check=True
    )
    [report] = tmp_path.glob("*.md")
    text = report.read_text()
    assert "8 ok, 0 failed and 0 not run" in text
    assert "x `Trainer`" in text


def test_a_check_that_fails_dies_or_hangs_does_not_stop_the_next(tmp_path):
    with closing(Worker(tmp_path / "log")) as worker:
        assert worker.run(int, ("x",), 60)["status"].startswith("FAILED: invalid literal")
        assert worker.run(os._exit, (1,), 60)["status"] == "FAILED: its process died"
        assert worker.run(signal.pause, (), 0.1)["status"] == "not run: out of time"
        assert worker.run(dict, ({"answer": 42},), 60) == {"answer": 42, "status": "ok"}

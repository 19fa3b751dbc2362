"""Let a sweep outlive its failed jobs, and end it with a leaderboard."""

import sys
from pathlib import Path
from typing import Any

from hydra.experimental.callback import Callback
from omegaconf import DictConfig

from ..processes import is_main_process
from ..terminal import printable

FAILURE_FILE = "error.txt"


def note_failure(folder: Path, message: str) -> None:
    print(message, file=sys.stderr)
    if is_main_process():
        (folder / FAILURE_FILE).write_text(message, "utf-8")


class Summary(Callback):
    def on_multirun_end(self, config: DictConfig, **kwargs: Any) -> None:
        from ..reports.leaderboard import leaderboards, terminal_lines
        from ..reports.run_folder import find_runs

        if not is_main_process():
            return
        folder = Path(config.hydra.sweep.dir)
        if runs := find_runs([folder]):
            lines = ["", *terminal_lines(leaderboards(runs)), f"More: talkies report {folder} --html FILE"]
            print(printable("\n".join(lines)))
        if failures := sorted(folder.rglob(FAILURE_FILE)):
            reasons = (f"  {file.parent.name}: {file.read_text('utf-8').splitlines()[-1]}" for file in failures)
            sys.exit("\n".join([f"{len(failures)} job(s) failed:", *reasons]))

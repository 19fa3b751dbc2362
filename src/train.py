"""The Hydra entry: load the data, fit, evaluate, export."""

import os
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Any

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException
from hydra.types import RunMode
from omegaconf import DictConfig

from .errors import TalkiesError
from .harness import label_runs, task_runs
from .harness.config import CONFIG_FOLDER, build, check_keys, checked_call, earlier_config, plain, save_config
from .harness.folder import claimed
from .harness.sweep import note_failure
from .inference.export import open_earlier
from .models.protocols import Run
from .processes import is_main_process, join_other_tasks
from .tasks.result import Task
from .training.settings import TrainerSettings

_LIBRARY_ERRORS = {"InvalidParameterError", "SafetensorError"}


def train(cfg: DictConfig, folder: Path) -> float:
    """Returns the task's main metric on validation, which is what a search may optimise."""
    task = build(cfg, "task")
    runs: Any = task_runs if isinstance(task, Task) else label_runs
    if cfg.score:
        return runs.score(cfg, task, folder) if is_main_process() else 0.0
    checkpoint = Path(cfg.checkpoint) if cfg.checkpoint else None
    run = Run(
        folder,
        cfg.seed,
        checked_call(TrainerSettings, "trainer", plain(cfg.trainer)),
        open_earlier,
        is_main_process(),
        checkpoint,
    )
    return runs.train(cfg, task, run)


@hydra.main(str(CONFIG_FOLDER), "train", version_base="1.3")
def job(cfg: DictConfig) -> float | None:
    join_other_tasks()
    hydra_cfg = HydraConfig.get()
    folder = Path(cfg.resume or hydra_cfg.runtime.output_dir).absolute()
    try:
        check_keys(cfg)
        if cfg.resume or cfg.checkpoint:
            earlier = folder if cfg.resume else Path(cfg.checkpoint).absolute().parent.parent
            cfg = earlier_config(cfg, earlier, list(hydra_cfg.overrides.task))
        with claimed(folder, resuming=bool(cfg.resume)):
            if is_main_process():
                save_config(cfg, folder)
            return train(cfg, folder)
    except Exception as error:
        # By name, since importing these libraries takes seconds: a value that scikit-learn rejects, and a full disk.
        expected = isinstance(error, TalkiesError | OSError) or type(error).__name__ in _LIBRARY_ERRORS
        if hydra_cfg.mode == RunMode.MULTIRUN:  # the other jobs go on
            note_failure(Path(hydra_cfg.runtime.output_dir), f"Error: {error}" if expected else traceback.format_exc())
            return None  # Optuna marks the trial as failed; NaN would end its search
        if expected:
            sys.exit(f"Error: {error}")
        raise


def main() -> None:
    with tempfile.TemporaryDirectory() as unused:
        if not is_main_process():  # Hydra would give each process a run folder of its own
            sys.argv += [f"hydra.run.dir='{unused}'", f"hydra.sweep.dir='{unused}'"]
        os.environ["HYDRA_FULL_ERROR"] = "1"  # or Hydra prints a traceback for a folder that it cannot make
        try:
            job()
        except (HydraException, OSError) as error:
            reason = str(error).partition("Config search path")[0].partition("To append to your config")
            sys.exit(
                f"Error: {reason[0].strip()}" + " There is no such setting; `--cfg job` lists them." * bool(reason[1])
            )


if __name__ == "__main__":
    main()

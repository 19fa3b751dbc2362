"""Take hold of a run folder, and keep its log."""

import json
import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from ..atomic import locked
from ..errors import TalkiesError
from ..inference.export import MANIFEST_FILE
from ..reports.run_folder import CONFIG_FILE, METRICS_FILE
from ..terminal import PrintableFormatter
from .config import PACKAGE
from .saved_config import load_config

LOG_FILE = "train.log"
_PROGRESS = ("checkpoints", "fold*/checkpoints", "export")
_WRITTEN = (
    *_PROGRESS,
    *(CONFIG_FILE, LOG_FILE, METRICS_FILE, "findings.csv", "*_predictions.csv"),
    *("plots", "tensorboard", "arff", "mlflow.id", "wandb.id"),
)


@contextmanager
def claimed(folder: Path, resuming: bool) -> Iterator[None]:
    """Refuses a folder in which the run would replace anything of an earlier run's or the user's, or that is in use."""
    _check_free(folder, resuming)
    with locked(folder), _logging_to(folder / LOG_FILE):
        yield


def _check_free(folder: Path, resuming: bool) -> None:
    is_run = resuming or _is_untouched_run(folder)
    if (folder / METRICS_FILE).exists() and (folder / CONFIG_FILE).exists():
        raise TalkiesError(f"{folder} holds a finished run. Choose another folder.")
    if is_run and not resuming and _found(folder, _PROGRESS):
        raise TalkiesError(f"{folder} holds an unfinished run. Go on with resume={folder}, or choose another folder.")
    in_the_way = _found(folder, [METRICS_FILE] if is_run else _WRITTEN)
    if (folder / "export").exists() and not (folder / "export" / MANIFEST_FILE).exists():
        in_the_way.append(folder / "export")
    if in_the_way:
        raise TalkiesError(f"The run would replace {in_the_way[0]}. Choose another folder.")


def _is_untouched_run(folder: Path) -> bool:
    """A run logs after it has saved its config, so a config that is newer than the log is the user's work."""
    try:
        load_config(folder)
        edited = (folder / CONFIG_FILE).stat().st_mtime > (folder / LOG_FILE).stat().st_mtime
    except (TalkiesError, OSError):
        return False
    return not edited or bool(_found(folder, _PROGRESS))


def _found(folder: Path, patterns: Iterable[str]) -> list[Path]:
    return [path for pattern in patterns for path in folder.glob(pattern)]


def stored_metrics(folder: Path) -> dict[str, Any]:
    return json.loads((folder / METRICS_FILE).read_text("utf-8"))


def main_metric(metrics: dict[str, Any]) -> float | None:
    return metrics.get("val", metrics["test"])[metrics["metric"]]


@contextmanager
def _logging_to(path: Path) -> Iterator[None]:
    logger = logging.getLogger(PACKAGE)
    logger.setLevel(logging.INFO)
    logger.propagate = False
    with closing(logging.FileHandler(path, encoding="utf-8")) as file:
        file.setFormatter(PrintableFormatter("%(asctime)s %(message)s"))
        terminal = logging.StreamHandler(sys.stderr)
        terminal.setFormatter(PrintableFormatter())
        logger.handlers = [terminal, file]
        try:
            yield
        finally:
            logger.handlers = []

"""Take hold of a run folder, and keep its log."""

import logging
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import TalkiesError
from ..reports.run_folder import METRICS_FILE
from .config import PACKAGE


def is_main_process() -> bool:
    """Under `accelerate launch` only the first process writes anything."""
    return int(os.environ.get("RANK", "0")) == 0


@contextmanager
def claimed(folder: Path, resuming: bool) -> Iterator[None]:
    """Refuses a folder that holds an earlier run's work, or that another job is using."""
    if not is_main_process():
        yield
        return
    if (folder / METRICS_FILE).exists():
        raise TalkiesError(f"{folder} holds a finished run. Choose another folder.")
    if not resuming and any(any(folder.glob(name)) for name in ("checkpoints", "fold*/checkpoints", "export")):
        raise TalkiesError(f"{folder} holds an unfinished run. Go on with resume={folder}, or choose another folder.")
    try:
        lock = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout as error:
        raise TalkiesError(f"Another job is using {folder}.") from error
    with lock, _logging_to(folder / "train.log"):
        # What a killed job left half done. Its export is made again from the same checkpoint.
        for leftover in (*folder.glob("**/.partial-*"), folder / "export"):
            shutil.rmtree(leftover, ignore_errors=True)
        yield


@contextmanager
def _logging_to(path: Path) -> Iterator[None]:
    logger = logging.getLogger(PACKAGE)
    logger.setLevel(logging.INFO)
    logger.propagate = False
    with closing(logging.FileHandler(path, encoding="utf-8")) as file:
        file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        logger.handlers = [logging.StreamHandler(sys.stderr), file]
        try:
            yield
        finally:
            logger.handlers = []

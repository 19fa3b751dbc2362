"""Take hold of a run folder, and keep its log."""

import logging
import shutil
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ..atomic import locked
from ..errors import TalkiesError
from ..processes import is_main_process
from ..reports.run_folder import METRICS_FILE
from ..terminal import PrintableFormatter
from .config import PACKAGE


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
    with locked(folder), _logging_to(folder / "train.log"):
        shutil.rmtree(folder / "export", ignore_errors=True)  # a killed job's is made again from the same checkpoint
        yield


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

"""Writes that either happen whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import TalkiesError

LOCK_FILE = ".lock"
_STAGING = ".partial-"


@contextmanager
def atomic_path(target: Path) -> Iterator[Path]:
    """Yield a path at which to make a file or folder; on success it becomes `target` in one rename."""
    target.parent.mkdir(parents=True, exist_ok=True)
    staging = Path(tempfile.mkdtemp(prefix=_STAGING, dir=target.parent))
    try:
        yield staging / target.name
        (staging / target.name).replace(target)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def flush_to_disk(path: Path) -> None:
    """A file, or a folder's files, so that a power failure cannot leave them half written."""
    for file in filter(Path.is_file, (path, *path.rglob("*"))):
        with file.open("rb+") as opened:
            os.fsync(opened.fileno())


def is_bookkeeping(path: Path) -> bool:
    """Whether a relative path is a lock, or part of something half written."""
    return any(part == LOCK_FILE or part.startswith(_STAGING) for part in path.parts)


def remove_leftovers(folder: Path) -> None:
    """What a killed job left half written. The caller must hold the folder's lock."""
    for leftover in list(folder.rglob(f"{_STAGING}*")):
        shutil.rmtree(leftover, ignore_errors=True)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold a folder for this job alone, and clear it of what a killed one left."""
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / LOCK_FILE).acquire(timeout=0)
    except Timeout as error:
        raise TalkiesError(f"Another job is using {folder}.") from error
    with lock:
        remove_leftovers(folder)
        yield

"""The cache's folder: entries that one job writes at a time, and the limit on their size."""

import logging
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from ...atomic import LOCK_FILE, remove_leftovers
from ...errors import TalkiesError

log = logging.getLogger(__name__)

DEFAULT_LIMIT_GB = 20
# The cache may be set to a folder that has other things in it, and those are never deleted.
_ENTRY = re.compile(r".+-[0-9a-f]{32}")
_ENTRY_FILE = re.compile(r"\.lock|\.partial-.+|table\.(arrow|checksum)|[0-9a-f]{32}\.records")


def cache_folder() -> Path:
    return Path(os.environ.get("TALKIES_CACHE") or platformdirs.user_cache_dir("talkies")).expanduser()


def _limit_bytes() -> int:
    given = os.environ.get("TALKIES_CACHE_GB") or str(DEFAULT_LIMIT_GB)
    if not re.fullmatch(r"\d+\.?\d*|\.\d+", given):
        raise TalkiesError(f"TALKIES_CACHE_GB is {given!r}; it must be a number of gigabytes, such as 20 or 0.5.")
    return int(float(given) * 10**9)


def find_entries(prefix: str = "") -> list[Path]:
    names = _names_in(cache_folder())
    return [cache_folder() / name for name in names if name.startswith(prefix) and _ENTRY.fullmatch(name)]


def files_in(entry: Path, suffix: str = "") -> list[Path]:
    return [entry / name for name in _names_in(entry) if name.endswith(suffix)]


def _names_in(folder: Path) -> list[str]:
    """Another job may remove an entry at any time."""
    try:
        return sorted(os.listdir(folder))  # noqa: PTH208
    except OSError:
        return []


def size_of(entry: Path) -> int:
    size = 0
    for folder, _, names in os.walk(entry):
        for name in names:
            with suppress(OSError):
                size += Path(folder, name).stat().st_size
    return size


def mark_used(entry: Path) -> None:
    with suppress(OSError):  # a read-only cache still serves
        os.utime(entry)


@contextmanager
def writing(entry: Path) -> Iterator[None]:
    """Wait for any job that is writing this entry. Afterwards make room, so map what is needed inside the block."""
    from filelock import FileLock

    limit = _limit_bytes()
    try:
        entry.mkdir(parents=True, exist_ok=True)
        lock = FileLock(entry / LOCK_FILE).acquire()
    except OSError as error:
        raise TalkiesError(f"Cannot write to the cache ({error}). Set TALKIES_CACHE to another folder.") from error
    with lock:
        remove_leftovers(entry)
        yield
        mark_used(entry)
    if size_of(entry) > limit:
        log.warning("The results of %s do not fit in the cache. Raise TALKIES_CACHE_GB to keep them.", entry.name[:-33])
        remove_entry(entry)
    _evict(limit)


def _evict(limit: int) -> None:
    """The least recently used entries go first."""
    sizes = {entry: size_of(entry) for entry in find_entries()}
    excess = sum(sizes.values()) - limit
    for entry in sorted(sizes, key=_last_used):
        if excess > 0 and remove_entry(entry):
            excess -= sizes[entry]


def _last_used(entry: Path) -> int:
    with suppress(OSError):
        return entry.stat().st_mtime_ns
    return 0


def remove_entry(entry: Path) -> bool:
    """Unless a job is writing it. Jobs that have its files mapped can go on reading them."""
    from filelock import FileLock

    if not all(map(_ENTRY_FILE.fullmatch, _names_in(entry))):
        return False
    with suppress(OSError), FileLock(entry / LOCK_FILE, timeout=0):  # filelock's Timeout is an OSError
        shutil.rmtree(entry)
        return True
    return False

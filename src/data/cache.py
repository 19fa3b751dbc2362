"""Arrow files that keep the results of costly steps, found by a hash of everything that went into them."""

import mmap
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain
from pathlib import Path
from weakref import WeakSet

import platformdirs
import pyarrow as pa
from filelock import FileLock

from ..atomic import LOCK_FILE, atomic_path, remove_leftovers
from ..errors import TalkiesError

_mappings: WeakSet[mmap.mmap] = WeakSet()


def cache_folder() -> Path:
    return Path(os.environ.get("TALKIES_CACHE") or platformdirs.user_cache_dir("talkies"))


def cached_table(name: str, key: str, build: Callable[[], Iterable[pa.RecordBatch]]) -> pa.Table:
    """The memory-mapped table under `key`. Of several jobs that need it, one builds it and the rest wait."""
    path = cache_folder() / f"{name}-{key}" / "table.arrow"
    if (table := _open(path)) is not None:
        return table
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(path.with_name(LOCK_FILE)).acquire()
    except OSError as error:
        raise TalkiesError(f"Cannot write to the cache ({error}). Set TALKIES_CACHE to another folder.") from error
    with lock:
        if _open(path) is None:
            remove_leftovers(path.parent)
            batches = iter(build())
            first = next(batches)
            with atomic_path(path) as partial, pa.ipc.new_file(partial, first.schema) as writer:
                for batch in chain([first], batches):
                    writer.write_batch(batch)
                    release_pages()
    return _open(path)


def _open(path: Path) -> pa.Table | None:
    """None if the file is missing, or was cut off, as by a power failure."""
    with suppress(OSError, ValueError), path.open("rb") as file:
        _mappings.add(mapping := mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        table = pa.ipc.open_file(pa.py_buffer(mapping)).read_all()
        release_pages()
        return table
    return None


def release_pages() -> None:
    """Take what has been read of the tables off this process's memory. It is read again when it is needed."""
    if hasattr(mmap, "MADV_DONTNEED"):
        for mapping in list(_mappings):
            mapping.madvise(mmap.MADV_DONTNEED)

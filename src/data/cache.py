"""Arrow files that keep the results of costly steps, found by a hash of everything that went into them."""

import os
from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path

import platformdirs
import pyarrow as pa
from filelock import FileLock

from ..atomic import atomic_path


def cache_folder() -> Path:
    return Path(os.environ.get("TALKIES_CACHE") or platformdirs.user_cache_dir("talkies"))


def cached_table(name: str, key: str, build: Callable[[], Iterable[pa.RecordBatch]]) -> pa.Table:
    """The memory-mapped table under `key`. Of several jobs that need it, one builds it and the rest wait."""
    path = cache_folder() / f"{name}-{key}.arrow"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                batches = iter(build())
                first = next(batches)
                with atomic_path(path) as partial, pa.ipc.new_stream(partial, first.schema) as writer:
                    for batch in chain([first], batches):
                        writer.write_batch(batch)
    return pa.ipc.open_stream(pa.memory_map(str(path))).read_all()

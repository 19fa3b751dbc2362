"""Results of costly work, found by a hash of everything that went into them, and checked before they are used."""

import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import xxhash

from ...atomic import atomic_path
from ..fingerprints import fingerprint
from .entries import cache_folder, files_in, find_entries, mark_used, remove_entry, size_of, writing
from .records import SUFFIX, Record, RecordFile, map_file, release_pages, write_records

if TYPE_CHECKING:
    import pyarrow as pa

_MIN_SECONDS_A_FILE = 10
_SMALL_ENTRY_BYTES = 4 * 2**20
_MAX_SMALL_ENTRIES = 32
_CHECKED_AT_ONCE = 64 * 2**20


def cached_records(
    name: str,
    identity: str,
    inputs: Sequence[str],
    compute: Callable[[list[int]], Iterable[bytes]],
    kept_in: Path | None = None,
) -> list[Record]:
    """A record for each input, of which only the missing or damaged ones are computed.

    `identity` stands for the settings and code, and each of `inputs` for a text. `compute` takes positions in
    `inputs`. `kept_in` is an index's folder of records, which is looked at before the cache.
    """
    keys = [xxhash.xxh3_128_hexdigest(f"{identity} {text}".encode()).encode() for text in inputs]
    missing = {key: position for position, key in enumerate(keys)}
    found: dict[bytes, Record] = {}

    def take_from(file: Path) -> bool:
        records = {record.key: record for record in RecordFile(file).sound_records(missing)} if missing else {}
        found.update(records)
        for key in records:
            del missing[key]
        return bool(records)

    def take_from_cache() -> None:
        for file in _record_files(find_entries(prefix)):
            if take_from(file):
                mark_used(file.parent)

    prefix = f"{name}-{identity[:16]}"
    if kept_in:
        take_from(kept_in / f"{name}{SUFFIX}")
    take_from_cache()
    if missing:
        # Jobs that ask for the same texts come to the same entry, so one computes and the rest wait.
        entry = cache_folder() / (prefix + xxhash.xxh3_64_hexdigest(b"".join(keys)))
        with writing(entry):
            take_from_cache()
            if missing:
                _merge_small_entries(prefix, entry)
                for file in _write_in_stages(entry, map(Record, list(missing), compute(list(missing.values())))):
                    take_from(file)
    release_pages()
    return [found[key] for key in keys]


def _record_files(entries: Iterable[Path]) -> list[Path]:
    return [file for entry in entries for file in files_in(entry, SUFFIX)]


def _write(entry: Path, records: Iterable[Record]) -> Path:
    path = entry / f"{uuid.uuid4().hex}{SUFFIX}"
    with atomic_path(path) as partial:
        write_records(partial, records)
    return path


def _write_in_stages(entry: Path, records: Iterator[Record]) -> Iterator[Path]:
    """An interrupted job loses only its last file: a few seconds, or a tenth of its time."""
    started = time.monotonic()
    for first in records:
        now = time.monotonic()
        deadline = now + max(_MIN_SECONDS_A_FILE, (now - started) / 10)
        yield _write(entry, chain([first], _until(deadline, records)))


def _until(deadline: float, records: Iterator[Record]) -> Iterator[Record]:
    for record in records:
        yield record
        if time.monotonic() > deadline:
            return


def _merge_small_entries(prefix: str, into: Path) -> None:
    """Each edit adds a small file, and each file in use holds a file descriptor."""
    small = [entry for entry in find_entries(prefix) if entry != into and size_of(entry) < _SMALL_ENTRY_BYTES]
    if len(small) > _MAX_SMALL_ENTRIES:
        _write(into, (record for file in _record_files(small) for record in RecordFile(file).sound_records()))
        for entry in small:
            remove_entry(entry)


def cached_table(name: str, key: str, build: "Callable[[], Iterable[pa.RecordBatch]]") -> "pa.Table":
    """A memory-mapped Arrow table, for a result that is not one of each text."""
    path = cache_folder() / f"{name}-{fingerprint(key)}" / "table.arrow"
    table = _open_table(path)
    if table is not None:
        mark_used(path.parent)
        return table
    with writing(path.parent):
        table = _open_table(path)
        if table is None:
            _write_table(path, iter(build()))
            table = _open_table(path)
    return table


def _write_table(path: Path, batches: "Iterator[pa.RecordBatch]") -> None:
    import pyarrow as pa

    first = next(batches)
    with atomic_path(path) as partial, partial.open("wb") as file, pa.ipc.new_file(file, first.schema) as writer:
        for batch in chain([first], batches):
            writer.write_batch(batch)
    path.with_suffix(".checksum").write_bytes(_checksum(map_file(path)))


def _open_table(path: Path) -> "pa.Table | None":
    """None if it is missing or damaged."""
    import pyarrow as pa

    data = map_file(path)
    if _checksum(data) != map_file(path.with_suffix(".checksum")):
        return None
    return pa.ipc.open_file(pa.py_buffer(data)).read_all()


def _checksum(data: memoryview) -> bytes:
    hashed = xxhash.xxh3_128()
    for start in range(0, len(data), _CHECKED_AT_ONCE):
        hashed.update(data[start : start + _CHECKED_AT_ONCE])
        release_pages()
    return hashed.hexdigest().encode()

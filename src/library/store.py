"""What is kept of each work, in SQLite: its text, and the result of each step, by the hash of its files."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load, save

from ..data.document import Document
from ..data.texts import Row
from ..errors import TalkiesError

STORE_FILE = "works.sqlite"
DOCUMENT = "document"


def pack(row: Row) -> bytes:
    return save({name: np.ascontiguousarray(value) for name, value in row.items()})


def pack_document(document: Document) -> bytes:
    return zlib.compress(json.dumps(vars(document)).encode(), 1)


def unpack_document(blob: bytes) -> Document:
    return Document(**json.loads(zlib.decompress(blob)))


def as_row(facts: Any) -> Row:
    """For a step whose result is not numbers."""
    return {"json": np.frombuffer(json.dumps(facts).encode(), np.uint8)}


def from_row(row: Row) -> Any:
    return json.loads(row["json"].tobytes())


@dataclass(frozen=True)
class Store:
    """Each call has its own connection, so that threads can share a store."""

    folder: Path

    @contextmanager
    def _connected(self, mode: str = "rw") -> Iterator[sqlite3.Connection]:
        address = f"{(self.folder / STORE_FILE).absolute().as_uri()}?mode={mode}"
        try:
            with closing(sqlite3.connect(address, timeout=60, uri=True)) as connection, connection:
                yield connection
        except sqlite3.Error as error:
            raise TalkiesError(f"{self.folder / STORE_FILE}: {error}.") from error

    def create(self) -> None:
        with self._connected("rwc") as connection:
            # A removed work's text must not linger in the file.
            connection.execute("PRAGMA auto_vacuum = FULL")
            connection.execute("CREATE TABLE IF NOT EXISTS parts (content, part, value, PRIMARY KEY (content, part))")

    def keys(self) -> set[tuple[str, str]]:
        with self._connected() as connection:
            return set(connection.execute("SELECT content, part FROM parts"))

    def put(self, parts: Iterable[tuple[str, str, bytes]]) -> None:
        """All or none."""
        with self._connected() as connection:
            connection.executemany("INSERT OR REPLACE INTO parts VALUES (?, ?, ?)", parts)

    def delete(self, keys: Iterable[tuple[str, str]]) -> None:
        with self._connected() as connection:
            connection.execute("PRAGMA secure_delete = ON")
            connection.executemany("DELETE FROM parts WHERE content = ? AND part = ?", keys)

    def blobs(self, contents: Iterable[str], part: str) -> Iterator[bytes]:
        with self._connected() as connection:
            for content in contents:
                query = connection.execute("SELECT value FROM parts WHERE content = ? AND part = ?", (content, part))
                if not (found := query.fetchall()):
                    raise TalkiesError(f"The index in {self.folder} has changed since it was opened. Open it again.")
                yield found[0][0]

    def rows(self, contents: Iterable[str], part: str) -> Iterator[Row]:
        return map(load, self.blobs(contents, part))

    def document(self, content: str) -> Document:
        [blob] = self.blobs([content], DOCUMENT)
        return unpack_document(blob)

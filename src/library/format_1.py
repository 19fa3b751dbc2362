"""Indexes of format 1, which kept each work's text and steps in SQLite, by the hash of its files."""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..data.cache.rows import Row, unpack_row
from ..data.document import Document
from ..errors import DamagedIndexError

STORE_FILE = "works.sqlite"


@dataclass(frozen=True)
class SqliteStore:
    folder: Path
    parts: Mapping[str, str]  # the name under which each step's results are stored

    def document(self, content: str) -> Document:
        with self._reading():
            return Document(**json.loads(zlib.decompress(self._blob(content, "document"))))

    def row(self, content: str, step: str) -> Row:
        with self._reading():
            return unpack_row(self._blob(content, self.parts[step]))

    def is_readable(self) -> bool:
        try:
            self._query("SELECT content, part, value FROM parts LIMIT 0")
        except sqlite3.Error:
            return False
        return True

    def _blob(self, content: str, part: str) -> bytes:
        [(blob,)] = self._query("SELECT value FROM parts WHERE content = ? AND part = ?", content, part)
        return blob

    def _query(self, query: str, *values: str) -> list[tuple[bytes]]:
        """Each has its own connection, so that threads can share a store. `rw` lets it undo a cut-off write."""
        address = f"{(self.folder / STORE_FILE).absolute().as_uri()}?mode=rw"
        with closing(sqlite3.connect(address, timeout=60, uri=True)) as connection:
            return connection.execute(query, values).fetchall()

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, zlib.error, ValueError, KeyError, TypeError) as error:
            raise DamagedIndexError(self.folder, f"{STORE_FILE}: {error}") from error

"""An index's own copy of the cache's records: each work's text, and the result of each step."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ..data.cache.packed_documents import unpack_document
from ..data.cache.records import SUFFIX, RecordFile
from ..data.cache.rows import Row, unpack_row
from ..data.cache.stored import DOCUMENTS
from ..data.document import Document
from ..errors import DamagedIndexError

RECORDS_FOLDER = "records"


class Store:
    """Each file has a record for each work, in the order of `contents`."""

    def __init__(self, snapshot: Path, steps: Iterable[str], contents: Sequence[str]) -> None:
        self._index = snapshot.parent
        self._positions = {content: position for position, content in enumerate(contents)}
        self._files = {name: RecordFile(snapshot / RECORDS_FOLDER / f"{name}{SUFFIX}") for name in (DOCUMENTS, *steps)}
        for name, file in self._files.items():
            if len(file) != len(contents):
                raise DamagedIndexError(self._index, f"{name}{SUFFIX} is missing or incomplete")

    def document(self, content: str) -> Document:
        return unpack_document(self._value(content, DOCUMENTS))

    def row(self, content: str, step: str) -> Row:
        return unpack_row(self._value(content, step))

    def check(self) -> None:
        """Read everything."""
        for name, file in self._files.items():
            if sum(1 for _ in file.sound_records()) != len(file):
                raise self._damaged(name)

    def _value(self, content: str, name: str) -> bytes | memoryview:
        record = self._files[name].at(self._positions[content])
        if record is None:
            raise self._damaged(name)
        return record.value

    def _damaged(self, name: str) -> DamagedIndexError:
        return DamagedIndexError(self._index, f"{name}{SUFFIX} fails its checksum")

"""Documents kept in the cache, and the steps derived from them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from ..parallel import parallel_batches
from .cache import cached_table, release_pages
from .document import Document
from .fingerprints import code_fingerprint, fingerprint, text_digest
from .texts import Row, Step

Item = TypeVar("Item")

_ROWS_HELD = 4096
_SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "units": pa.list_(pa.string()),
        "start_ms": pa.list_(pa.int64()),
        "end_ms": pa.list_(pa.int64()),
        "chapters": pa.list_(pa.int32()),
        "chapter_titles": pa.list_(pa.string()),
        "warnings": pa.list_(pa.string()),
        "paragraphs": pa.list_(pa.int32()),
        "digest": pa.string(),
    }
)


def store_documents(
    items: Sequence[Item], read: Callable[[Item], Document], key: object, parallel: bool = True
) -> pa.Table:
    """Read every item on all cores, or find the result of doing so before. `key` stands for the content."""
    code = code_fingerprint(__file__)
    return cached_table(
        "documents", fingerprint(key, code), lambda: parallel_batches(partial(_read, read), items, "Reading", parallel)
    )


def _read(read: Callable[[Item], Document], items: Sequence[Item]) -> pa.RecordBatch:
    rows = [
        # A file's name need not be valid Unicode, as Arrow's strings must.
        vars(doc) | {"id": doc.id.encode(errors="replace"), "digest": text_digest(doc.text)}
        for doc in map(read, items)
    ]
    return pa.RecordBatch.from_pylist(rows, _SCHEMA)


@dataclass(frozen=True)
class StoredTexts:
    """Some rows of a stored table. Steps run on the whole table, so that every split and fold shares them."""

    table: pa.Table
    rows: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    def select(self, rows: np.ndarray) -> "StoredTexts":
        return replace(self, rows=self.rows[rows])

    @property
    def digests(self) -> list[str]:
        every = self.table["digest"].to_pylist()
        return [every[row] for row in self.rows.tolist()]

    def document(self, index: int) -> Document:
        return _Documents(self.table)[self.rows[index] : self.rows[index] + 1][0]

    def column(self, name: str) -> Iterator[Any]:
        """One field of each document, without reading the rest."""
        return (row[name] for row in _Rows(self.table.select([name]), self.rows))

    def apart(self) -> "StoredTexts":
        """These rows as a table of their own, for a step too costly to run on the whole one."""
        return StoredTexts(self.table.take(self.rows), np.arange(len(self)))

    def derive(self, step: Step) -> Sequence[Row]:
        return _Rows(self._derived(step), self.rows)

    def _derived(self, step: Step) -> pa.Table:
        def build() -> Iterator[pa.RecordBatch]:
            everything = np.arange(len(self.table))
            inputs: Sequence[Any] = _Documents(self.table) if step.documents else _Joined(self.table["units"])
            inputs = _Rows(self._derived(step.after), everything) if step.after else inputs
            return parallel_batches(partial(_compute, step), inputs, step.name.capitalize(), step.parallel)

        content = self.table["digest"].to_pylist()
        for name in ("start_ms", "end_ms", "paragraphs") if step.documents else ():
            content += [xxhash.xxh3_64_hexdigest(chunk.flatten().to_numpy()) for chunk in self.table[name].chunks]
            release_pages()
        return cached_table(step.name, fingerprint(content, step.identity), build)


def _compute(step: Step, inputs: Sequence[Any]) -> pa.RecordBatch:
    types = {
        name: pa.list_(pa.type_for_alias(kind[:-2])) if kind.endswith("[]") else pa.type_for_alias(kind)
        for name, kind in step.columns.items()
    }
    return pa.RecordBatch.from_pylist(step.compute(list(inputs)), pa.schema(types))


@dataclass
class _Joined(Sequence[str]):
    """Document texts, made only when sliced, so that a corpus is never in memory whole."""

    units: pa.ChunkedArray

    def __len__(self) -> int:
        return len(self.units)

    def __getitem__(self, rows: Any) -> Any:
        return pc.binary_join(self.units[rows], "\n").to_pylist()


@dataclass
class _Documents(Sequence[Document]):
    """The same for whole Documents."""

    table: pa.Table

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, rows: Any) -> Any:
        return [Document(**fields) for fields in self.table[rows].drop_columns("digest").to_pylist()]


@dataclass
class _Rows(Sequence[Row]):
    """Rows whose lists of numbers are views into the mapped file."""

    table: pa.Table
    rows: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(replace(self, rows=self.rows[index]))
        row = int(self.rows[index])
        return {name: _value(column[row]) for name, column in self._columns.items()}

    def __iter__(self) -> Iterator[Row]:
        for index in range(len(self)):
            if index % _ROWS_HELD == _ROWS_HELD - 1:
                release_pages()
            yield self[index]

    @cached_property
    def _columns(self) -> dict[str, pa.ChunkedArray]:
        return dict(zip(self.table.column_names, self.table.columns, strict=True))


def _value(cell: pa.Scalar) -> Any:
    if not isinstance(cell, pa.ListScalar) or not cell.is_valid or pa.types.is_string(cell.type.value_type):
        return cell.as_py()
    return np.from_dlpack(cell.values)  # `to_numpy` would import pandas

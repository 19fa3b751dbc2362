"""A Hugging Face dataset with a text column and a label column, as a corpus.

The datasets library finds, opens and joins the data. The texts then go into `data.cache`, which says why.
"""

import glob
import re
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Any

import datasets
import xxhash

from ...errors import TalkiesError, UnreadableError
from ...settings import Location
from ..cache.stored import LazyMap, store_documents
from ..document import Document
from ..reading.cleaning import Cleaning
from ..reading.documents import read_text
from ..tables.label_cells import Labels
from ..tables.label_columns import Choice, Columns, find_labels, named_columns
from ..tables.labels import KEY_COLUMNS, SPLIT_NAMES, Entry, split_named
from ..tables.table import column_name, read_table, table_format
from .corpus import Corpus, Finding, assemble, nothing_left

_BUILDERS = {".json": "json", ".ndjson": "json", ".parquet": "parquet"}


def load_huggingface(
    path: Location,
    cleaning: Cleaning,
    subset: str | None = None,
    text_column: str = "text",
    label_column: Choice = None,
    keep_unlabelled: bool = False,
    drop_flagged: bool = False,
) -> Corpus:
    local = Path(path).expanduser()
    text_name = column_name(text_column)
    if local.is_file() and table_format(local) not in _BUILDERS:
        columns, parts = _read_table(local, text_name, label_column)
    else:
        columns, parts = _read_dataset(path, subset)
    if text_name not in columns.headers:
        raise TalkiesError(
            f"{path} has no column {text_column!r}. Set data.text_column to one of {[*columns.headers.values()]}."
        )
    label_lists, _ = find_labels(columns, label_column, reserved=(text_name, *KEY_COLUMNS))
    entries = _entries(columns, parts, label_lists)
    kept = [i for i, entry in enumerate(entries) if entry.is_labelled or keep_unlabelled]
    findings = [Finding("unlabelled", entry.id) for entry in entries if not (entry.is_labelled or keep_unlabelled)]
    if not kept:
        raise nothing_left(path, findings)
    every_text = columns.cells(text_name)
    hashes = [xxhash.xxh3_128_hexdigest(str(text or "").encode()) for text in every_text]
    texts = LazyMap(kept, every_text.__getitem__)
    documents = store_documents(texts, partial(_read, cleaning=cleaning), [hashes[i] for i in kept], cleaning)
    copies = [(entries[i], entries[i].id) for i in kept]
    return assemble(documents, copies, findings, cleaning, local.name, drop_flagged)


def _read_table(path: Path, text_name: str, label_column: Choice) -> tuple[Columns, dict[str, int]]:
    """As a label table is read. The datasets library would guess types, and take a title for the header."""

    def rate_header(names: Collection[str]) -> int:
        return 2 * (text_name in names) + 2 * bool(named_columns(names, label_column)) + (len(names) > 1)

    table = read_table(path, rate_header, "a column of texts and one of labels")
    return Columns.of_table(table, path), {"train": len(table.rows)}


def _read_dataset(path: str, subset: str | None) -> tuple[Columns, dict[str, int]]:
    """Its columns, and the size of each of its splits."""
    local = Path(path).expanduser()
    try:
        if (local / "dataset_dict.json").exists() or (local / "state.json").exists():
            opened = datasets.load_from_disk(local)
        elif local.is_file():
            opened = datasets.load_dataset(_BUILDERS[table_format(local)], data_files=glob.escape(str(local)))
        elif local.is_dir() and glob.escape(str(local.resolve())) != str(local.resolve()):
            raise TalkiesError(f"The datasets library takes {local.resolve()} for a pattern. Rename it without [ ].")
        else:
            opened = datasets.load_dataset(str(local) if local.exists() else path, subset)
        splits = {"train": opened} if isinstance(opened, datasets.Dataset) else dict(opened)
        rows = datasets.concatenate_datasets(list(splits.values()))
    except (OSError, ValueError, datasets.exceptions.DatasetsError) as error:
        raise TalkiesError(f"Cannot open the dataset {path}: {error.__cause__ or error}") from error
    headers = {column_name(name): name for name in rows.column_names}
    features = {column_name(name): getattr(feature, "feature", feature) for name, feature in rows.features.items()}
    columns = Columns(
        path,
        headers,
        len(rows),
        cells=lambda name: rows[headers[name]],
        place=lambda row: f"{path}, row {row + 1}",
        classes={name: feature.names for name, feature in features.items() if isinstance(feature, datasets.ClassLabel)},
    )
    return columns, {name: len(split) for name, split in splits.items()}


def _entries(columns: Columns, parts: dict[str, int], label_lists: list[Labels]) -> list[Entry]:
    places = [(part, i) for part, size in parts.items() for i in range(size)]
    ids = list(map(str, columns.cells("id"))) if "id" in columns.headers else []
    if len(set(ids)) < len(places):
        ids = [f"{part}-{i}" for part, i in places]
    given: list[Any] = list(columns.cells("split")) if "split" in columns.headers else [None] * len(places)
    if classes := columns.classes.get("split"):
        given = [classes[number] for number in given]
    entries = []
    for row, (id, labels) in enumerate(zip(ids, label_lists, strict=True)):
        part = re.split(r"[_.]", places[row][0])[0]  # `test_matched` is for testing
        split = split_named(given[row], f"{columns.place(row)}: ") or SPLIT_NAMES.get(part.casefold())
        entries.append(Entry(id, labels or [], split, negative=labels == []))
    return entries


def _read(text: str | None, cleaning: Cleaning) -> Document:
    try:
        return read_text("", str(text or ""), cleaning)
    except UnreadableError as error:
        return Document("", [], warnings=[str(error)])

"""A Hugging Face dataset with a text column and a label column, as a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import datasets
import xxhash

from ..errors import TalkiesError, UnreadableError
from .cleaning import Cleaning
from .corpus import Corpus, Finding, assemble, nothing_left
from .document import Document
from .labels import LABEL_COLUMNS, SPLIT_NAMES, Entry, split_labels, unify_spelling
from .reading import read_text
from .stored import store_documents
from .tables import first_of

_BUILDERS = {".csv": "csv", ".json": "json", ".jsonl": "json", ".parquet": "parquet"}


def load_huggingface(
    path: str,
    cleaning: Cleaning,
    subset: str | None = None,
    text_column: str = "text",
    label_column: str | None = None,
    keep_unlabelled: bool = False,
    drop_flagged: bool = False,
) -> Corpus:
    splits = _open(path, subset)
    rows = datasets.concatenate_datasets(list(splits.values()))
    label_column = label_column or first_of(LABEL_COLUMNS, rows.features) or "labels"
    for option, column in (("text_column", text_column), ("label_column", label_column)):
        if column not in rows.features:
            raise TalkiesError(f"{path} has no column {column!r}. Set data.{option} to one of {rows.column_names}.")
    places = [(name, i) for name, split in splits.items() for i in range(len(split))]
    given_ids = list(map(str, rows["id"])) if "id" in rows.features else []
    ids = given_ids if len(set(given_ids)) == len(rows) else [f"{name}-{i}" for name, i in places]
    given_splits = rows["split"] if "split" in rows.features else [name for name, _ in places]
    entries = [
        Entry(id, labels, SPLIT_NAMES.get(str(split).casefold()))
        for id, labels, split in zip(ids, _labels(rows, label_column), given_splits, strict=True)
    ]
    kept = [i for i, entry in enumerate(entries) if entry.labels or keep_unlabelled]
    findings = [Finding("unlabelled", entry.id) for entry in entries if not (entry.labels or keep_unlabelled)]
    if not kept:
        raise nothing_left(path, findings)
    texts = _Column(rows.select(kept), text_column)
    content = xxhash.xxh3_128()
    for text in texts.rows[text_column]:
        content.update(f"{text}\0".encode())
    table = store_documents(texts, partial(_read, cleaning=cleaning), (content.hexdigest(), cleaning))
    copies = [(entries[i], entries[i].id) for i in kept]
    return assemble(table, copies, findings, cleaning, Path(path).name, drop_flagged)


def _open(path: str, subset: str | None) -> dict[str, datasets.Dataset]:
    local = Path(path).expanduser()
    try:
        if (local / "dataset_dict.json").exists() or (local / "state.json").exists():
            opened = datasets.load_from_disk(local)
        elif local.is_file():
            opened = datasets.load_dataset(_BUILDERS.get(local.suffix.lower(), "csv"), data_files=str(local))
        else:
            opened = datasets.load_dataset(str(local) if local.exists() else path, subset)
    except (OSError, ValueError, datasets.exceptions.DatasetsError) as error:
        raise TalkiesError(f"Cannot open the dataset {path}: {error}") from error
    return {"train": opened} if isinstance(opened, datasets.Dataset) else dict(opened)


def _labels(rows: datasets.Dataset, column: str) -> list[list[str]]:
    values = list(rows[column])
    if all(isinstance(value, str | None) for value in values):
        return split_labels([value or "" for value in values])
    feature = getattr(rows.features[column], "feature", rows.features[column])
    lists = [[v for v in (value if isinstance(value, list) else [value]) if v is not None] for value in values]
    if isinstance(feature, datasets.ClassLabel):
        # -1 is how datasets hide the labels of a test split.
        return unify_spelling([feature.int2str(v) for v in labels if v >= 0] for labels in lists)
    flat = {value for labels in lists for value in labels}
    if flat <= {0, 1} and min(map(len, lists)) == max(map(len, lists)) > 1:  # multi-hot vectors
        return [[str(i) for i, present in enumerate(vector) if present] for vector in lists]
    return unify_spelling(map(str, labels) for labels in lists)


@dataclass
class _Column(Sequence[str]):
    rows: datasets.Dataset
    name: str

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: Any) -> Any:
        return self.rows[index][self.name]


def _read(text: str | None, cleaning: Cleaning) -> Document:
    try:
        return read_text("", str(text or ""), cleaning)
    except UnreadableError as error:
        return Document("", [], warnings=[str(error)])

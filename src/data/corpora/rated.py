"""Excerpts with ratings of how easy they are to read."""

import logging
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...errors import TalkiesError
from ...settings import Amount, Location
from ..document import Document
from ..reading.sentences import split_sentences
from ..tables.labels import split_named
from ..tables.table import column_name, keyword, read_table
from .folder import load_every_work
from .levels import LEVELS
from .splits import hashed_splits

log = logging.getLogger(__name__)

_MAX_WORKS = 300  # of each folder: enough to place the cuts between levels


@dataclass
class RatedCorpus:
    ids: list[str]
    texts: list[str]
    difficulty: np.ndarray  # higher is harder
    splits: np.ndarray
    source: str
    versions: dict[str, list[list[str]]]  # for train and test: of each article, easiest first, with a sentence a line
    works: list[Document]  # whole ones, unrated


def load_rated(
    path: Location,
    ease_column: str,
    val_share: Amount,
    test_share: Amount,
    versions: Location | None,
    works: Sequence[Location],
) -> RatedCorpus:
    """`conf/data/rated.yaml` explains the settings."""
    file = Path(path).expanduser()
    column = column_name(ease_column)
    table = read_table(file, lambda names: {"text", column} <= set(names), f"the columns text and {column}")
    ids = []
    ease = []
    given = []
    for line, row in table.rows.items():
        ease.append(_number(row[column]))
        if not (row["text"] and math.isfinite(ease[-1])):
            raise TalkiesError(f"{file}, line {line}: needs a text and a number, and {column} is {row[column]!r}.")
        ids.append(row.get("id") or str(line))
        given.append(split_named(row.get("split"), f"{file}, line {line}: "))
    texts = [" ".join(row["text"].split()) for row in table.rows.values()]
    splits = hashed_splits(texts, given, val_share, test_share)
    articles = _read_versions(Path(versions).expanduser()) if versions else {"train": [], "test": []}
    whole = [work for folder in works for work in _sample(folder)]
    return RatedCorpus(ids, texts, -np.array(ease), splits, file.name, articles, whole)


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return math.nan


def _read_versions(path: Path) -> dict[str, list[list[str]]]:
    """Half of the articles on each side, by a hash of their names, unless the table marks some as test."""
    table = read_table(
        path, lambda names: {"article", "level", "text"} <= set(names), "the columns article, level and text"
    )
    articles: dict[str, dict[str, str]] = defaultdict(dict)
    marks: dict[str, set[str | None]] = defaultdict(set)
    for line, row in table.rows.items():
        marks[row["article"]].add(split_named(row.get("split"), f"{path}, line {line}: "))
        articles[row["article"]][keyword(row["level"])] = "\n".join(split_sentences(" ".join(row["text"].split())))
    if odd := [name for name, versions in articles.items() if versions.keys() != set(LEVELS)]:
        log.warning("Skipped, for want of one version at each of %s: %s", ", ".join(LEVELS), ", ".join(odd))
    sides: dict[str, list[list[str]]] = {"train": [], "test": []}
    given = [next((side for side in ("test", "val") if side in marks[name]), None) for name in articles]
    for name, side in zip(articles, hashed_splits(list(articles), given, 0, 0.5), strict=True):
        if side in sides and name not in odd:
            sides[side].append([articles[name][level] for level in LEVELS])
    return sides


def _sample(folder: str) -> list[Document]:
    corpus = load_every_work(folder)
    rows = [row for row, entry in enumerate(corpus.entries) if entry.split != "test"]
    return [corpus.texts.document(row) for row in rows[:: len(rows) // _MAX_WORKS + 1]]

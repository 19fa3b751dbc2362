"""Texts with their true boundaries: pauses in subtitles, chapters in books, or those that a file gives."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import xxhash

from ..errors import TalkiesError
from .dialogues import SUFFIX, read_dialogues
from .document import Document
from .files import Source
from .folder import load_every_work
from .inputs import Failure, read_file
from .splits import SPLITS, hashed_splits
from .stored import StoredTexts, store_documents
from .tables import read_table

log = logging.getLogger(__name__)

_FEWEST_UNITS = 3


@dataclass(frozen=True)
class Truth:
    id: str
    source: str  # the file or folder that it is from
    n_units: int
    boundaries: np.ndarray
    pauses: np.ndarray | None = None  # seconds before each cue, for subtitles
    is_book: bool = False


@dataclass
class SegmentedCorpus:
    truths: list[Truth]
    texts: StoredTexts  # without times or chapters
    splits: np.ndarray
    novels: dict[str, str] = field(default_factory=dict)  # by the digest of a film that adapts one

    @property
    def source(self) -> str:
        return ", ".join(dict.fromkeys(truth.source for truth in self.truths))


@dataclass
class SegmentedLoader:
    """`conf/data/segmented.yaml` explains the settings."""

    path: str | list[str]
    pause: float
    val_share: float
    test_share: float
    val_ids: str | None
    test_ids: str | None
    most: dict[str, int | None]
    adaptations: str | None

    def load(self) -> SegmentedCorpus:
        paths = [Path(path).expanduser() for path in (self.path if isinstance(self.path, list) else [self.path])]
        novels = _read_adaptations(Path(self.adaptations).expanduser()) if self.adaptations else {}
        truths, texts, splits = zip(*(self._load_one(path, novels) for path in paths), strict=True)
        corpus = SegmentedCorpus(
            [truth for some in truths for truth in some],
            StoredTexts([document for some in texts for document in some.documents]),
            np.concatenate(splits),
        )
        for truth, digest in zip(corpus.truths, corpus.texts.digests, strict=True):
            if truth.id in novels:
                corpus.novels[digest] = read_file(novels[truth.id]).text
        return corpus

    def _load_one(self, path: Path, novels: dict[str, Path]) -> tuple[list[Truth], StoredTexts, np.ndarray]:
        read = self._dialogues if path.suffix.lower() == SUFFIX else self._folder
        found = [item for item in read(path) if not novels or item[0].id in novels]
        if not (usable := [item for item in found if item[0].n_units >= _FEWEST_UNITS]):
            raise TalkiesError(f"{path} has no document with true boundaries{' and a novel' * bool(novels)}.")
        truths, documents, given = zip(*usable, strict=True)
        ids = [truth.id for truth in truths]
        named = self._named_splits(ids)
        if named or novels:
            splits = hashed_splits(ids, named or [None] * len(ids), self.val_share, self.test_share)
        else:
            splits = np.array(given, dtype=object)
        by_hash = np.argsort([xxhash.xxh3_64_intdigest(id.encode(), seed=1) for id in ids])
        kept = np.sort(np.concatenate([by_hash[splits[by_hash] == side][: self.most[side]] for side in SPLITS]))
        chosen = [documents[row] for row in kept]
        contents = [xxhash.xxh3_128_hexdigest(repr((d.id, d.units, d.paragraphs)).encode()) for d in chosen]
        texts = store_documents(chosen, Document.text_alone, contents, parallel=False)
        return [truths[row] for row in kept], texts, splits[kept]

    def _named_splits(self, ids: list[str]) -> list[str] | None:
        splits = ["train"] * len(ids)
        for side, pattern in (("val", self.val_ids), ("test", self.test_ids)):
            splits = [side if pattern and re.match(pattern, id) else old for id, old in zip(ids, splits, strict=True)]
        return splits if set(splits) != {"train"} else None

    def _dialogues(self, path: Path) -> Iterator[tuple[Truth, Document, str]]:
        dialogues = []
        for item in read_dialogues(Source(path), with_truth=True):
            if isinstance(item, Failure):
                raise TalkiesError(f"{item.path}: {item.error}")
            dialogues.append(item)
        ids, given = [item.document.id for item in dialogues], [item.split for item in dialogues]
        for item, split in zip(dialogues, hashed_splits(ids, given, self.val_share, self.test_share), strict=True):
            document = item.document
            yield Truth(document.id, path.name, len(document.units), np.array(item.boundaries, int)), document, split

    def _folder(self, path: Path) -> Iterator[tuple[Truth, Document, str]]:
        corpus = load_every_work(path)
        corpus.log_findings()
        for row, split in enumerate(corpus.splits(self.val_share, self.test_share)):
            document, id = corpus.texts.document(row), corpus.entries[row].id
            if document.start_ms:
                pauses = np.array(document.pauses_ms()) / 1000
                truth = Truth(id, corpus.source, len(pauses), np.flatnonzero(pauses > self.pause), pauses)
            elif chapters := [start for start in document.chapters or () if start]:
                truth = Truth(id, corpus.source, len(document.units), np.array(chapters), is_book=True)
            else:
                log.warning("Skipped %s: it has no chapters.", id)
                continue
            yield truth, Document(id, document.units, paragraphs=document.paragraphs), split


def _read_adaptations(path: Path) -> dict[str, Path]:
    table = read_table(path, lambda columns: {"file", "imdb_id"} <= set(columns), "the columns file and imdb_id")
    return {row["imdb_id"]: path.parent / row["file"] for row in table.rows.values()}

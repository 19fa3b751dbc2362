"""Read copies of works through the cache. A copy is one file, or a film's discs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import xxhash

from ...errors import TalkiesError, UnreadableError
from ..document import Document
from ..fingerprints import fingerprint
from ..reading.cleaning import Cleaning
from ..reading.files import Source
from ..reading.parts import read_parts
from .stored import StoredTexts, store_documents


@dataclass(frozen=True)
class Copy:
    parts: Sequence[Source]
    content: str  # a hash of their bytes

    @classmethod
    def of(cls, parts: Sequence[Source]) -> "Copy":
        return cls(parts, fingerprint(*map(_content_hash, parts)))


def _content_hash(source: Source) -> str:
    try:
        return xxhash.xxh3_64_hexdigest(source.read())
    except UnreadableError as error:
        return str(error)


def read_copies(copies: Sequence[Copy], cleaning: Cleaning, kept_in: Path | None = None) -> StoredTexts:
    """One that cannot be read gives an empty document, whose warning says why."""
    contents = [fingerprint(copy.content, [part.name.name for part in copy.parts]) for copy in copies]
    return store_documents(copies, partial(_read, cleaning=cleaning), contents, cleaning, kept_in=kept_in)


def _read(copy: Copy, cleaning: Cleaning) -> Document:
    document = read_parts(copy.parts, cleaning)
    if Copy.of(copy.parts) != copy:  # or the cache would keep this text, or this failure, for the earlier bytes
        raise TalkiesError(f"{copy.parts[0]} changed while it was being read. Run the command again.")
    return document

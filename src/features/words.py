"""Counts of words and word pairs. Terms are hashes, so that counting and looking up are array operations."""

import re
from collections.abc import Iterable
from functools import partial
from zlib import crc32

import numpy as np

from ..data.texts import Row, Step

FIRST_PAIR = np.uint64(2**32)  # a word's hash has 32 bits, and a pair's is both side by side
TERM_COLUMNS = {"terms": "uint64[]", "counts": "int32[]"}

_WIDE_PUNCTUATION = re.compile(r"[^\x00-\x7f\w]")
_PUNCTUATION_TO_SPACE = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))


def split_words(text: str) -> list[bytes]:
    """Lower-case runs of letters and digits. A byte table does it several times faster than a pattern."""
    if not text.isascii():
        text = _WIDE_PUNCTUATION.sub(" ", text)
    return text.lower().encode().translate(_PUNCTUATION_TO_SPACE).split()


def hash_words(words: Iterable[bytes]) -> np.ndarray:
    return np.fromiter(map(crc32, words), np.uint64)


def term_sequence(words: list[bytes], pairs: bool) -> np.ndarray:
    """Each word's term, in order, and then each pair's."""
    hashes = hash_words(words)
    return np.concatenate([hashes, hashes[:-1] * FIRST_PAIR + hashes[1:]]) if pairs else hashes


def term_step(pairs: bool) -> Step:
    return Step("counting", partial(_count, pairs), TERM_COLUMNS, pairs)


def _count(pairs: bool, texts: list[str]) -> list[Row]:
    counted = (np.unique(term_sequence(split_words(text), pairs), return_counts=True) for text in texts)
    return [{"terms": terms, "counts": counts.astype(np.int32)} for terms, counts in counted]

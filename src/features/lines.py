"""What the word network reads: each unit's words and marks, and how far off each one's nearest repeats are."""

import re
from zlib import crc32

import numpy as np

from ..data.texts import Row, Step
from .cohesion import count_cohesion
from .running_words import RunningWords

BLOCKS = (3, 10, 30, 100)  # units on each side of a gap, for cohesion
_DISTANCES = np.array([1, 2, 3, 4, 6, 9, 14, 24, 48, 128, 2**30])
_COUNTS = np.array([2, 3, 5, 9, 20, 60])
_N_SHAPES = 5
N_REPEATS = (len(_DISTANCES) + 1) ** 2
N_LOOKS = (len(_COUNTS) + 1) * _N_SHAPES
_HEAD_TOKENS = 28  # a long unit is cut to its head and tail
_TAIL_TOKENS = 16

_TOKEN = re.compile(r"\n|\w+(?:'\w+)*|\.\.\.|--|\S")
_PLAIN_MARKS = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "…": "...", "—": "--", "–": "-"})


def split_tokens(text: str) -> list[str]:
    """A line break stands before each unit, so that none is empty."""
    return _TOKEN.findall("\n" + (text if text.isascii() else text.translate(_PLAIN_MARKS)))


def hash_token(token: str) -> int:
    return crc32(token.lower().encode())


def _shape(token: str) -> int:
    """0 for lower case, 1 capitalised, 2 capitals, 3 punctuation and 4 a number."""
    if not token[0].isalpha():
        return 4 if token[0].isdigit() else 3
    return token[0].isupper() + (token.isupper() and len(token) > 1)


def _read_lines(text: str) -> Row:
    tokens = split_tokens(text)
    places = {token: i for i, token in enumerate(dict.fromkeys(tokens))}
    sequence = np.fromiter(map(places.__getitem__, tokens), np.int32, len(tokens))
    hashes = np.fromiter(map(hash_token, places), np.uint32)[sequence]
    shapes = np.fromiter(map(_shape, places), np.uint8)[sequence]
    unit = np.cumsum(sequence == 0) - 1
    starts = np.flatnonzero(sequence == 0)

    order = np.argsort(hashes, kind="stable")
    repeated = np.diff(hashes[order]) == 0
    distances = _DISTANCES.searchsorted(np.where(repeated, np.diff(unit[order]), _DISTANCES[-1]), side="right")
    no_repeat = len(_DISTANCES)
    to_previous = np.concatenate([[no_repeat], distances])
    to_next = np.concatenate([distances, [no_repeat]])
    repeats = np.empty_like(order)
    repeats[order] = to_previous * (no_repeat + 1) + to_next
    types = np.concatenate([[0], np.cumsum(~repeated)])
    counts = np.empty_like(order)
    counts[order] = _COUNTS.searchsorted(np.bincount(types), side="right")[types]

    position = np.arange(len(tokens))
    ends = np.concatenate([starts[1:], [len(tokens)]])
    kept = (position - starts[unit] < _HEAD_TOKENS) | (ends[unit] - position <= _TAIL_TOKENS)
    return {
        "hashes": hashes[kept],
        "repeats": repeats[kept].astype(np.uint8),
        "looks": (counts * _N_SHAPES + shapes)[kept].astype(np.uint8),
        "lengths": np.bincount(unit[kept]).astype(np.int32),
        "cohesion": _cohesion(RunningWords.of(text)).ravel(),
    }


def _cohesion(words: RunningWords) -> np.ndarray:
    """[units, blocks], as z-scores."""
    content = words.is_content[words.sequence]
    sequence = words.sequence[content]
    unit = words.unit[content]
    idf = np.log1p(words.n_units / words.counts[sequence])
    scores = np.stack([count_cohesion(unit, words.stems[sequence], idf, words.n_units, k) for k in BLOCKS], 1)
    return ((scores - scores.mean(0)) / (scores.std(0) + 0.02)).astype(np.float32)


def _read_all(texts: list[str]) -> list[Row]:
    return list(map(_read_lines, texts))


def _list_tokens(texts: list[str]) -> list[Row]:
    return [{"tokens": list(dict.fromkeys(split_tokens(text.lower())))} for text in texts]


LINES = Step(
    "lines",
    _read_all,
    {"hashes": "uint32[]", "repeats": "uint8[]", "looks": "uint8[]", "lengths": "int32[]", "cohesion": "float32[]"},
)
DISTINCT_TOKENS = Step("vocabulary", _list_tokens, {"tokens": "string[]"})

"""What is quick to count in a work: its content words, its function words, and SubRosa's stylometric figures."""

import re

import numpy as np

from ..data.texts import Row, Step
from .function_words import FUNCTION_WORDS
from .running_words import RunningWords

FIGURES = (
    "entropy",
    "type-token ratio",
    "word length",
    "short words",
    "long words",
    "sentence length",
    "short sentences",
    "long sentences",
)
_WINDOW = 1000  # words, for the standardised type-token ratio
_SENTENCE_END = re.compile(r"(?<!\bMr)(?<!\bMrs)(?<!\bDr)[.!?…]+[\"'”’]*\s")
_LOWER_CASE_WORD = re.compile(r"(?<![^\W_])[a-z][^\W_]*")


def is_name(text: str, words: RunningWords) -> np.ndarray:
    """For each distinct word, whether it recurs and is never in lower case. In a text in capitals none is a name."""
    lower = set(map(str.encode, _LOWER_CASE_WORD.findall(text)))
    never = np.array([word not in lower for word in words.distinct], bool)
    return never & (words.counts > 1) & (4 * len(lower) > len(words.distinct))


def _figures(text: str, words: RunningWords) -> np.ndarray:
    if not len(words.sequence):
        return np.zeros(0, np.float32)
    shares = words.counts / len(words.sequence)
    windows = np.array_split(
        words.sequence[: max(len(words.sequence) // _WINDOW, 1) * _WINDOW], max(len(words.sequence) // _WINDOW, 1)
    )
    letters = np.fromiter(map(len, words.distinct), int)
    sentences = np.array([len(sentence.split()) for sentence in _SENTENCE_END.split(text)])
    figures = [
        -(shares * np.log2(shares)).sum(),
        np.mean([len(np.unique(window)) / len(window) for window in windows]),
        *(shares @ trait for trait in (letters, letters <= 3, letters >= 7)),
        *(trait.mean() for trait in (sentences, sentences <= 3, sentences >= 15)),
    ]
    return np.array(figures, np.float32)


def counted(terms: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sorted distinct terms, with their counts added up."""
    distinct, places = np.unique(terms, return_inverse=True)
    return distinct.astype(np.uint32), np.bincount(places, counts).astype(np.int32)


def _count(text: str) -> Row:
    words = RunningWords.of(text)
    content = words.is_content & ~is_name(text, words)
    function = np.array([word in FUNCTION_WORDS for word in words.distinct], bool)
    values = (
        *counted(words.stems[content], words.counts[content]),
        *counted(words.hashes[function], words.counts[function]),
        _figures(text, words),
    )
    return dict(zip(STYLE.columns, values, strict=True))


def _count_all(texts: list[str]) -> list[Row]:
    return list(map(_count, texts))


STYLE = Step(
    "style",
    _count_all,
    {
        "words": "uint32[]",
        "words_counts": "int32[]",
        "stop_words": "uint32[]",
        "stop_words_counts": "int32[]",
        "style": "float32[]",
    },
)

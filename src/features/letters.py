"""Features of one word's letters: the sets of Annie, Pabitha and Sivaprabha, and its character n-grams."""

from collections.abc import Callable
from string import ascii_lowercase

_VOWELS = "aeiou"


def _ends(*sizes: int) -> Callable[[str], list[str]]:
    """A positive size takes that many first letters, and a negative one last letters."""
    return lambda word: [f"starts {word[:size]}" if size > 0 else f"ends {word[size:]}" for size in sizes]


def _counts(word: str, letters: str, *alongside: object) -> list[str]:
    return [", ".join([f"{word.count(letter)} of {letter}", *map(str, alongside)]) for letter in letters]


def _length(word: str) -> str:
    return f"{len(word)} letters"


def _ngrams(word: str) -> list[str]:
    marked = f"<{word}>"
    pattern = "<" + "".join("V" if letter in "aeiouy" else "C" for letter in word) + ">"
    ngrams = [marked[i : i + size] for size in range(1, 6) for i in range(len(marked) - size + 1)]
    shapes = [pattern, *(pattern[-size:] for size in (3, 4, 5)), *(pattern[-size:-2] + marked[-2:] for size in (4, 5))]
    endings = [marked[-size:] for size in (2, 3, 4)]
    pairs = [f"{other} and {ending}" for ending in endings for other in (word[:1], pattern.count("CV"), "any")]
    return list(dict.fromkeys([marked, _length(word), *ngrams, *shapes, *pairs]))


# The paper's list and its example differ on name set 3; this follows the example and its table of features.
FEATURE_SETS: dict[str, Callable[[str], list[str]]] = {
    "name1": _ends(-1),
    "name2": lambda word: _ends(1, -1)(word) + _counts(word, ascii_lowercase),
    "name3": _ends(1, -1, -2),
    "name4": _ends(-1, -2),
    "name5": _ends(1, 2),
    "name6": _ends(1),
    "name7": _ends(-3),
    "name8": _ends(-2),
    "name9": _ends(-1, -2, -3),
    "name10": _ends(2),
    "name11": _ends(3),
    "word1": lambda word: [_length(word)],
    "word2": lambda word: _counts(word, _VOWELS),
    "word3": lambda word: _counts(word, _VOWELS, _length(word)),
    "word4": lambda word: [*_ends(1)(word), _length(word)],
    "word5": _ends(1, 2),
    "word6": _ends(-1),
    "word7": lambda word: _counts(word, _VOWELS, _length(word), f"starts {word[:1]}"),
    "runs": _ngrams,
}

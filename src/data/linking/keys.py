"""Reduce titles to keys that survive the ways in which release names respell them."""

import pyarrow as pa
import pyarrow.compute as pc

_NUMBER_WORDS = [
    "one",
    "two|ii",
    "three|iii",
    "four|iv",
    "five|v",
    "six|vi",
    "seven|vii",
    "eight|viii",
    "nine|ix",
    "ten",
]
_ARTICLES = "the|a|an|le|la|les|el|il|der|die|das"
_RULES = [
    (r"[\p{Mn}'’`´]", ""),
    (rf", ({_ARTICLES})$", ""),
    (r"&|\+", " and "),
    (r"[^\p{L}\p{N}]+", " "),
    (rf"^ ?({_ARTICLES}) (.)", r"\2"),
    (" the ", " "),
    (r"\bversus\b", "vs"),
    *((rf"\b({words})\b", str(number)) for number, words in enumerate(_NUMBER_WORDS, 1)),
    (r"\b(?:part|pt|volume|vol|episode|chapter) ?(\d)", r"\1"),
    (r" and | ", ""),
]


def title_keys(titles: pa.Array) -> pa.Array:
    """No case, accents, punctuation, spaces or articles, and numbers as digits."""
    return _respelled(titles, _RULES)


def exact_keys(titles: pa.Array) -> pa.Array:
    """No case, accents, punctuation or spaces. `The Evil Dead` is not `Evil Dead`."""
    return _respelled(titles, [("&", "and"), (r"[^\p{L}\p{N}]+", "")])


def _respelled(titles: pa.Array, rules: list[tuple[str, str]]) -> pa.Array:
    keys = pc.utf8_lower(pc.utf8_normalize(titles, "NFKD"))
    for pattern, replacement in rules:
        keys = pc.replace_substring_regex(keys, pattern, replacement)
    return keys

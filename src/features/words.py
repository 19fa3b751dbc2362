"""Word counts of documents."""

import re
from collections import Counter

from ..data.texts import Row, Step

_WIDE_PUNCTUATION = re.compile(r"[^\x00-\x7f\w]")
_PUNCTUATION_TO_SPACE = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))


def split_words(text: str) -> list[str]:
    """Lower-case runs of letters and digits. A byte table does it several times faster than a pattern."""
    if not text.isascii():
        text = _WIDE_PUNCTUATION.sub(" ", text)
    return text.lower().encode().translate(_PUNCTUATION_TO_SPACE).decode().split()


def _count_words(texts: list[str]) -> list[Row]:
    counters = (Counter(split_words(text)) for text in texts)
    return [{"terms": list(counter), "counts": list(counter.values())} for counter in counters]


WORD_COUNTS = Step("counting", _count_words, {"terms": "string[]", "counts": "int32[]"})

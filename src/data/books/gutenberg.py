"""Remove what Project Gutenberg puts around a book."""

import re

_START = re.compile(
    r"^[^\w\n]*(?:START OF (?:THE|THIS) PROJECT GUTENBERG[^*]{0,300}\*+|END\W*THE SMALL PRINT.*(?:\n.+)*).*$",
    re.I | re.M,
)
_END = re.compile(r"^[^\w\n]*END OF (?:THE |THIS )?PROJECT GUTENBERG", re.I | re.M)
_PRODUCER = re.compile(
    r"\s*(?:(?:this )?e-?(?:text|book) (?:was )?)?(?:produced|prepared|transcribed|scanned) (?:by|from).*(?:\n.+)*",
    re.IGNORECASE,
)


def without_boilerplate(text: str) -> str:
    if "gutenberg" not in text[:20_000].lower() + text[-30_000:].lower():
        return text
    end = _END.search(text, min(len(text) // 10, 2000))
    text = text[: end.start()] if end else text
    if start := _START.search(text, 0, 30_000):
        text = text[start.end() :]
    producer = _PRODUCER.match(text)
    return text[producer.end() :] if producer else text

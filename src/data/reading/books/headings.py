"""Read numbered headings: `CHAPTER XII.`, `Stave Two`, `7. The Journey`, `The Third Book`."""

import re
from dataclasses import dataclass

_UNITS = "one two three four five six seven eight nine".split()
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()
_WORD_VALUES = {
    **{f"{word}th": n for n, word in enumerate(_TEENS, 10)},
    **{word: n for words in (_UNITS + _TEENS, _ORDINALS) for n, word in enumerate(words, 1)},
    **{form: 10 * n for n, word in enumerate(_TENS, 2) for form in (word, f"{word[:-1]}ieth")},
}
_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}
LAST = -1

_WORD = "|".join(sorted(_WORD_VALUES, key=len, reverse=True))
_SPELLED = rf"(?:{'|'.join(_TENS)})[- ](?:{'|'.join(_UNITS + _ORDINALS[:9])})|{_WORD}"
_ROMAN = r"(?=[IVXLC])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})"
_NUMBER_LAST = re.compile(
    rf"(?:(?P<keyword>[^\W\d_]{{3,12}}|(?i:ch))\.? *?(?: (?i:the) | |(?=\d)))??"
    rf"(?:(?P<arabic>\d{{1,3}})(?i:st|nd|rd|th)?"
    rf"|(?P<roman>(?(keyword)(?i:{_ROMAN})|{_ROMAN}))|(?P<spelled>(?i:{_SPELLED}|last)))"
    r"(?:(?P<mark> ?[.:)\]—–-]+)? *|(?:(?P<stop> ?[.:)\]—–]+-*|--+| -)\s*|\s+)(?P<title>\S.*))"
)
_NUMBER_FIRST = re.compile(
    rf"(?i:(?:the )?(?P<spelled>{_SPELLED}) (?P<keyword>chapter|book|part|story|letter|night|day))"
    r"(?:\W*|[.:—–-]+ ?(?P<title>.+))"
)
CHAPTER_WORDS = {"chapter", "chap", "ch", "chapitre", "kapitel", "capítulo", "capitulo", "capitolo", "hoofdstuk"}
DIVISION_WORDS = {"part", "book", "volume", "vol"}
_NOT_KEYWORDS = {"the", "and", "but", "fig", "figure", "plate", "page", "footnote", "note", "table", *_WORD_VALUES}


@dataclass(frozen=True)
class Heading:
    keyword: str  # empty for a bare number
    number: int
    numerals: str
    titled: bool

    @property
    def style(self) -> tuple[str, str, bool]:
        return (self.keyword, "", False) if self.keyword else ("", self.numerals, self.titled)


def parse_heading(line: str) -> Heading | None:
    line = line.strip("#_*=~[]—– -")
    match = None if len(line) > 200 else _NUMBER_FIRST.fullmatch(line) or _NUMBER_LAST.fullmatch(line)
    if not match:
        return None
    parts = match.groupdict()
    keyword = (parts["keyword"] or "").lower()
    title = parts["title"]
    numerals = next(name for name in ("arabic", "roman", "spelled") if parts.get(name))
    if keyword in _NOT_KEYWORDS or (keyword and not line[0].isupper() and keyword not in CHAPTER_WORDS):
        return None
    if title and match.re is _NUMBER_LAST:
        # `I went home.` and `One day, ...` are prose. So is `Chapter two was dull.`
        if title[0].islower() and not (keyword and parts["stop"]):
            return None
        if keyword not in CHAPTER_WORDS and not (parts["stop"] or numerals == "arabic" or is_title_like(title)):
            return None
    number = _value(parts[numerals], numerals)
    if number == LAST and keyword not in CHAPTER_WORDS:
        return None
    return Heading("chapter" if keyword in CHAPTER_WORDS else keyword, number, numerals, bool(title))


def is_title_like(text: str) -> bool:
    """In capitals, or with its longer words capitalised."""
    words = re.findall(r"[^\W\d_][\w'’]*", text)
    capitalised = [word[0].isupper() for word in words[:1] + [word for word in words[1:] if len(word) > 4]]
    return bool(words) and all(capitalised) and (text.isupper() or text.rstrip("\"'”’_")[-1:] not in ",;:.!?-—")


def _value(numeral: str, numerals: str) -> int:
    if numerals == "arabic":
        return int(numeral)
    if numerals == "spelled":
        return sum(_WORD_VALUES.get(word, LAST) for word in re.split("[- ]", numeral.lower()))
    digits = [_ROMAN_VALUES.get(letter, 0) for letter in numeral.upper()]
    return sum(-digit if digit < after else digit for digit, after in zip(digits, [*digits[1:], 0], strict=True))

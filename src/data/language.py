"""Which language a text is in."""

import chardet

WORDS_TO_TELL_LANGUAGE = 100
_SAMPLES, _SAMPLE_CHARS = 8, 500
_ENGLISH = frozenset("the you and that it what this your with have are don't it's i'm not she they".split())


def language_of(text: str) -> str:
    """An ISO 639-1 code, or `und`. Samples are spread out, since a film may open in another language."""
    step = max(len(text) // _SAMPLES, _SAMPLE_CHARS)
    sample = " ".join(text[start : start + _SAMPLE_CHARS] for start in range(0, len(text), step)).lower()
    # Letter statistics are thrown by English that bad OCR or a second language has filled with accents.
    words = sample.split()
    if sum(word in _ENGLISH for word in words) > 0.08 * len(words):
        return "en"
    return chardet.detect(sample.encode(), include_encodings=["utf-8"])["language"] or "und"


def not_english(text: str) -> str | None:
    """The language, if the text is long enough to tell and is in another one."""
    if len(text.split(maxsplit=WORDS_TO_TELL_LANGUAGE)) < WORDS_TO_TELL_LANGUAGE:
        return None
    return None if (language := language_of(text)) == "en" else language

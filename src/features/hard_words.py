"""The words of a work that a reader is least likely to know."""

import math
import re
from collections import Counter
from functools import cache

import Stemmer

from .readability import zipf

_RAREST, _COMMONEST = 1.8, 4.3  # Zipf values; rarer ones are mostly misprints
_PLAIN_WORD = re.compile(r"(?<![\w'’-])[a-z]{5,20}(?![\w'’-])")


@cache
def _known_stems() -> dict[str, float]:
    """Each stem's commonest form, so that "whispering" is no harder than "whisper"."""
    from wordfreq import top_n_list

    words = top_n_list("en", 20_000)[::-1]
    return dict(zip(Stemmer.Stemmer("english", 0).stemWords(words), map(zipf, words), strict=True))


def hardest_words(text: str, count: int) -> list[str]:
    """The rarest in English, with a lead for those that the work uses often. Names are left out."""
    counts = Counter(_PLAIN_WORD.findall(text))
    words = [word for word in counts if zipf(word) >= _RAREST]
    known, ease = _known_stems(), {}
    for word, stem in zip(words, Stemmer.Stemmer("english", 0).stemWords(words), strict=True):
        if (usual := max(zipf(word), known.get(stem, 0))) < _COMMONEST:
            ease[word] = usual - 0.2 * math.log(counts[word]), stem
    first_of_stem: dict[str, str] = {}
    for word in sorted(ease, key=ease.__getitem__):
        first_of_stem.setdefault(ease[word][1], word)
    return list(first_of_stem.values())[:count]

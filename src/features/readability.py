"""Readability features of an excerpt: the classic formulas, word frequencies, and sentence structure."""

import math
import re
from functools import cache, cached_property, lru_cache

import numpy as np

from ..data.reading.sentences import split_sentences
from .function_words import FUNCTION_WORDS

_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")
_VOWELS = re.compile(r"[aeiouy]+")
_SILENT_END = re.compile(r"[^aeiouyl]e$|[^aeiouytd]ed$|[^aeiouycsxzgh]es$")
_WORD_CLASSES = [
    set(words.split())
    for words in (
        "i me my we us our",
        "you your",
        "he she him her his",
        "they them their it",
        "the",
        "a an",
        "of",
        "and but or so",
        "which whom whose that",
        "because although though while whereas unless since thus hence however therefore",
        "in on at by with from to for as",
        "upon thee thou thy hath shall whilst nor",
        "was were had",
        "is are can",
        "be been being",
        "said asked cried",
    )
]
_ABSTRACT_ENDINGS = ("tion", "sion", "ment", "ness", "ity", "ance", "ence", "ism", "ous", "al", "ic", "ive")
_MARKS = (",", ";", ":", "(", '"', "!", "?", "-", "'")


@cache
def _frequencies() -> dict[str, float]:
    from wordfreq import get_frequency_dict

    return get_frequency_dict("en", "large")


@lru_cache(2**17)
def zipf(word: str) -> float:
    """Log 10 of a word's uses in a billion. What the list lacks gets 1."""
    return 9 + math.log10(_frequencies().get(word) or _frequencies().get(word.partition("'")[0], 1e-8))


@lru_cache(2**17)
def _syllables(word: str) -> int:
    return max(len(_VOWELS.findall(word)) - bool(_SILENT_END.search(word)), 1)


class Excerpt:
    def __init__(self, text: str) -> None:
        self.text = text.translate(str.maketrans("’‘“”—", "''\"\"-"))
        self.spelt = _WORD.findall(self.text) or ["a"]
        self.words = [word.lower()[:40] for word in self.spelt]
        self.sentences = np.array([sentence.count(" ") + 1 for sentence in split_sentences(self.text)] or [1])

    @cached_property
    def content(self) -> list[str]:
        return [word for word in self.words if word.partition("'")[0].encode() not in FUNCTION_WORDS] or self.words

    def flesch(self) -> list[float]:
        return [206.835 - 1.015 * self.sentences.mean() - 84.6 * np.mean(list(map(_syllables, self.words)))]

    def formulas(self) -> list[float]:
        """Flesch's reading ease, Flesch-Kincaid, Gunning fog, SMOG, the automated index and Coleman-Liau."""
        syllables = np.array(list(map(_syllables, self.words)))
        length = self.sentences.mean()
        letters = np.mean(list(map(len, self.words)))
        long_share = (syllables >= 3).mean()
        return [
            *self.flesch(),
            0.39 * length + 11.8 * syllables.mean() - 15.59,
            0.4 * (length + 100 * long_share),
            1.043 * math.sqrt(30 * long_share * length) + 3.1291,
            4.71 * letters + 0.5 * length - 21.43,
            5.88 * letters - 29.6 / length - 15.8,
        ]

    def frequency(self) -> list[float]:
        """Statistics of the words' Zipf frequencies."""
        lower_case = {word for word, spelt in zip(self.words, self.spelt, strict=True) if spelt.islower()}
        every = np.array([zipf(word) for word in self.words])
        content = np.array([zipf(word) for word in self.content])
        plain = np.array([zipf(word) for word in lower_case or self.words])
        return [
            every.mean(),
            content.mean(),
            content.std(),
            *np.percentile(content, [10, 25, 50, 75]),
            plain.mean(),
            *((plain < limit).mean() for limit in (2, 2.5, 3, 3.5, 4, 4.5, 5)),
            (content < 3).mean(),
        ]

    def build(self) -> list[float]:
        """Sentence lengths, lexical diversity, and the rates of word classes and punctuation."""
        n = len(self.words)
        logs = np.log(self.sentences)
        return [
            logs.mean(),
            logs.std(),
            logs.max(),
            math.log(self.sentences.mean()),
            len(set(self.words[:140])) / min(n, 140),
            len(set(self.content[:60])) / min(len(self.content), 60),
            len(self.content) / n,
            sum(map(len, set(self.content))) / len(set(self.content)),
            math.sqrt(sum(word.endswith(_ABSTRACT_ENDINGS) and len(word) > 6 for word in self.words) / n),
            math.sqrt(max(sum(word[0].isupper() for word in self.spelt) - len(logs), 0) / n),
            math.sqrt(sum(map(str.isdigit, self.text)) / n),
            *(math.sqrt(sum(map(word_class.__contains__, self.words)) / n) for word_class in _WORD_CLASSES),
            *(math.sqrt(self.text.count(mark) / n) for mark in _MARKS),
        ]

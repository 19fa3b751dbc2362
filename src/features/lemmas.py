"""The terms of the classical study: content lemmas, WordNet's concepts for them, or both."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ..data.texts import Row, Step
from ..errors import check_choice
from .tagging import TAGGED_LEMMAS
from .wordnet import concepts
from .words import TERM_COLUMNS, hash_words


@dataclass(frozen=True)
class LemmaTerms:
    wordnet: str
    depth: int
    domains: bool

    def __post_init__(self) -> None:
        check_choice("model.wordnet", self.wordnet, ["none", "replace", "add"])

    @property
    def named(self) -> Step:
        return Step("lemmas", self._name, {"names": "string[]", "counts": "int32[]"}, self, after=TAGGED_LEMMAS)

    @property
    def hashed(self) -> Step:
        return Step("terms", _hash, TERM_COLUMNS, parallel=False, after=self.named)

    def _name(self, rows: list[Row]) -> list[Row]:
        named = []
        for row in rows:
            counts: Counter[str] = Counter()
            for tagged, count in zip(row["tagged"], row["counts"], strict=True):
                for name in self._terms_for(*tagged.rsplit("/", 1)):
                    counts[name] += int(count)
            named.append({"names": list(counts), "counts": list(counts.values())})
        return named

    def _terms_for(self, lemma: str, tag: str) -> tuple[str, ...]:
        stop_words, first_names = _ignored()
        # The tag tells Rose from a rose.
        if lemma in stop_words or (tag == "PROPN" and lemma in first_names):
            return ()
        found = concepts(lemma, tag, self.depth, self.domains) if self.wordnet != "none" else ()
        return found if self.wordnet == "replace" else (lemma, *found)


@cache
def _ignored() -> tuple[set[str], set[str]]:
    from spacy.lang.en.stop_words import STOP_WORDS

    lines = Path(__file__).with_name("first_names.txt").read_text("utf-8").splitlines()
    return STOP_WORDS, {name for line in lines if not line.startswith("#") for name in line.split()}


def _hash(rows: list[Row]) -> list[Row]:
    hashed = []
    for row in rows:
        terms, places = np.unique(hash_words(map(str.encode, row["names"])), return_inverse=True)
        hashed.append({"terms": terms, "counts": np.bincount(places, row["counts"]).astype(np.int32)})
    return hashed

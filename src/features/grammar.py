"""SubRosa's two views that need spaCy: lemmas without names and interjections, and part-of-speech trigrams."""

from collections import Counter

import numpy as np

from ..data.texts import Row, Step
from .style import count_columns
from .tagging import PIPELINE, tagged_passages
from .words import hash_words

PARTS_OF_SPEECH = "NOUN PROPN PRON VERB AUX ADJ ADV ADP DET CCONJ SCONJ PART NUM INTJ".split()
_NAMES = {"PERSON", "ORG", "GPE", "LOC", "FAC"}


def _parse(text: str) -> Row:
    lemmas: Counter[str] = Counter()
    trigrams: Counter[str] = Counter()
    parts: Counter[str] = Counter()
    for passage in tagged_passages(text, entities=True):
        tags: list[str] = []
        for token in passage:
            if token.tag_ == ".":  # trigrams stay within a sentence
                tags = []
            elif not (token.is_punct or token.is_space):
                tags.append(token.tag_)
                parts[token.pos_] += 1
                if len(tags) >= 3:
                    trigrams[" ".join(tags[-3:])] += 1
                if token.is_alpha and token.pos_ != "INTJ" and token.ent_type_ not in _NAMES:
                    lemmas[token.lemma_.lower()] += 1
    return {
        **_hashed("lemmas", lemmas),
        **_hashed("grammar", trigrams),
        "parts_of_speech": np.array([parts[name] for name in PARTS_OF_SPEECH], np.int32),
    }


def _hashed(column: str, counts: Counter[str]) -> Row:
    return count_columns(column, hash_words(map(str.encode, counts)), np.array(list(counts.values())))


def _parse_all(texts: list[str]) -> list[Row]:
    return list(map(_parse, texts))


GRAMMAR = Step(
    "grammar",
    _parse_all,
    {
        "lemmas": "uint32[]",
        "lemmas_counts": "int32[]",
        "grammar": "uint32[]",
        "grammar_counts": "int32[]",
        "parts_of_speech": "int32[]",
    },
    PIPELINE,
)

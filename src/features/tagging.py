"""Lemmas with their parts of speech, from spaCy."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Any

from ..data.document import Document
from ..data.reading.sentences import as_sentences
from ..data.texts import Row, Step
from ..errors import TalkiesError

PIPELINE = "en_core_web_sm"
_MAX_PASSAGE = 1_000_000  # characters: spaCy refuses more
_SENTENCES_AT_ONCE = 25  # spaCy's cost for each text is high, and its tagger looks only a few words around


@cache
def _pipeline(entities: bool) -> Any:
    import spacy

    unused = ["parser", "senter"]
    if not entities:
        unused.append("ner")
    try:
        return spacy.load(PIPELINE, exclude=unused)
    except OSError as error:
        raise TalkiesError(f"spaCy's English model is missing: run `python -m spacy download {PIPELINE}`.") from error


def tagged_passages(text: str, entities: bool = False) -> Iterator[Any]:
    """spaCy's documents, each of a few whole sentences."""
    units = text.split("\n")
    sentences = as_sentences(Document("", units, [0] * len(units), [0] * len(units))).units
    # Captions in capitals would be tagged as one long name.
    sentences = [sentence.capitalize() if sentence.isupper() else sentence for sentence in sentences]
    passages = (" ".join(sentences[i : i + _SENTENCES_AT_ONCE]) for i in range(0, len(sentences), _SENTENCES_AT_ONCE))
    return _pipeline(entities).pipe((passage[:_MAX_PASSAGE] for passage in passages), batch_size=8)


def _tag(texts: list[str]) -> list[Row]:
    rows = []
    for text in texts:
        tokens = (token for passage in tagged_passages(text) for token in passage if token.is_alpha)
        counts = Counter(f"{token.lemma_.lower()}/{token.pos_}" for token in tokens)
        rows.append({"tagged": list(counts), "counts": list(counts.values())})
    return rows


TAGGED_LEMMAS = Step("tagging", _tag, {"tagged": "string[]", "counts": "int32[]"}, PIPELINE)

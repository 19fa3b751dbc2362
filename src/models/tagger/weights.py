"""A word's weight: the number of its sentence's propositions that it takes part in."""

import re
from functools import partial
from pathlib import Path

import numpy as np

from ...data.document import PARAGRAPH_MARK
from ...data.fingerprints import folder_fingerprint
from ...data.texts import Row, Step
from ...features.words import split_words
from ...progress import progress
from ..protocols import Runtime
from .predictor import Tagger, load

_WORD_OR_MARK = re.compile(r"['’]?[^\W_]+|\S")


def weight_step(folder: Path, runtime: Runtime) -> Step:
    """Its `weights` go with the words of `split_words`."""
    tagger = load(folder, runtime)
    settings = (folder_fingerprint(folder), tagger.scorer.precision)
    return Step("extracting", partial(_weigh, tagger), {"weights": "float32[]"}, settings, parallel=False)


def _weigh(tagger: Tagger, texts: list[str]) -> list[Row]:
    rows = []
    for text in progress(texts, "Extracting", unit="doc", leave=False):
        sentences = [tuple(_WORD_OR_MARK.findall(unit)) for unit in text.replace(PARAGRAPH_MARK, " ").split("\n")]
        weights = []
        for sentence, extractions in zip(sentences, tagger.extract(sentences), strict=True):
            counts = sum((extraction.tags > 0 for extraction in extractions), np.zeros(len(sentence), np.float32))
            weights.append(np.repeat(counts, np.array([len(split_words(word)) for word in sentence], int)))
        rows.append({"weights": np.concatenate(weights)})
    return rows

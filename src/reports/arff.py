"""Write the classical model's features as ARFF files for MEKA."""

from pathlib import Path

import numpy as np

from ..data.corpora.splits import Split
from ..features.words import hash_words
from ..models.classical.predictor import ClassicalPredictor
from ..tasks.labels.labelled import Labelled


def write_arff(folder: Path, predictor: ClassicalPredictor, data: Labelled, split: Split) -> None:
    """A file for each side of the split, all with the features that were chosen on its training side."""
    texts = data.corpus.texts
    words = list({name for row in texts.derive(predictor.terms.named) for name in row["names"]})
    name_of = dict(zip(hash_words(map(str.encode, words)).tolist(), words, strict=True))
    header = [
        f"@relation 'talkies: -C {len(data.labels)}'",
        # MEKA takes the second value for `present`; the other order scores the absent labels.
        *(f"@attribute {_quoted(label)} {{0,1}}" for label in data.labels),
        *(
            f"@attribute {_quoted('w_' + name_of[term])} numeric"
            for term in predictor.tfidf.terms[predictor.selected].tolist()
        ),
        "@data",
    ]
    folder.mkdir(exist_ok=True)
    for side, rows in vars(split).items():
        if not len(rows):
            continue
        table = np.hstack([data.truth[rows], predictor.features(texts.select(rows))])
        np.savetxt(folder / f"{side}.arff", table, "%.6g", ",", header="\n".join(header), comments="", encoding="utf-8")


def _quoted(name: str) -> str:
    return "'{}'".format(name.replace("\\", "\\\\").replace("'", "\\'"))

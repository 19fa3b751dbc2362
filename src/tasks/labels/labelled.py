"""A corpus with its labels as a matrix."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ...data.corpora.corpus import Corpus
from ...data.tables.labels import Entry
from ...errors import TalkiesError

MAX_LABELS = 5000


@dataclass(frozen=True)
class Labelled:
    corpus: Corpus
    labels: list[str]
    truth: np.ndarray  # bool [works, labels]
    unknown: list[str]  # the corpus's other labels, which the model does not give

    @classmethod
    def under(cls, labels: list[str], corpus: Corpus) -> "Labelled":
        if not 0 < len(labels) <= MAX_LABELS:
            raise TalkiesError(f"The corpus has {len(labels)} labels; 1 to {MAX_LABELS} can be learnt.")
        truth = label_matrix([entry.labels for entry in corpus.entries], labels)
        if not truth.any():
            raise TalkiesError(f"The corpus has none of the model's labels ({', '.join(labels)}).")
        known = {label.casefold() for label in labels}
        return cls(
            corpus, labels, truth, [label for label in labels_of(corpus.entries) if label.casefold() not in known]
        )

    def ids(self, rows: np.ndarray) -> list[str]:
        return [self.corpus.entries[row].id for row in rows]

    def extra_truth(self, rows: np.ndarray, labels: list[str]) -> np.ndarray:
        return label_matrix([self.corpus.entries[row].extra_labels for row in rows], labels)

    def unknown_truth(self, rows: np.ndarray) -> np.ndarray:
        return label_matrix([self.corpus.entries[row].labels for row in rows], self.unknown)

    def absent(self, rows: np.ndarray) -> list[str]:
        return [label for label, present in zip(self.labels, self.truth[rows].any(0), strict=True) if not present]


def labels_of(entries: Iterable[Entry]) -> list[str]:
    return sorted({label for entry in entries for label in entry.labels})


def label_matrix(label_lists: list[list[str]], labels: list[str]) -> np.ndarray:
    column = {label.casefold(): i for i, label in enumerate(labels)}
    truth = np.zeros((len(label_lists), len(labels)), bool)
    for row, given in zip(truth, label_lists, strict=True):
        row[[column[label.casefold()] for label in given if label.casefold() in column]] = True
    return truth

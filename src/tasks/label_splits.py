"""A corpus's labels as a matrix, and its rows on each side of a split."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from ..data.corpus import Corpus
from ..data.labels import Entry
from ..data.splits import assign_folds, assign_splits, rows_by_side, rows_to_score, stratified_sample
from ..errors import TalkiesError

log = logging.getLogger(__name__)

MAX_LABELS = 5000


@dataclass(frozen=True)
class Split:
    corpus: Corpus
    labels: list[str]
    truth: np.ndarray  # bool [works, labels]
    rows: dict[str, np.ndarray] = field(default_factory=dict)
    test_only_labels: list[str] = field(default_factory=list)  # scored as missed, and no output of the model

    @property
    def val(self) -> np.ndarray:
        """The validation rows, of which there may be none."""
        return self.rows.get("val", np.zeros(0, int))


def label_matrix(label_lists: list[list[str]], labels: list[str]) -> np.ndarray:
    column = {label.casefold(): i for i, label in enumerate(labels)}
    truth = np.zeros((len(label_lists), len(labels)), bool)
    for row, given in zip(truth, label_lists, strict=True):
        row[[column[label.casefold()] for label in given if label.casefold() in column]] = True
    return truth


def _labels_of(entries: Iterable[Entry]) -> list[str]:
    return sorted({label for entry in entries for label in entry.labels})


def _labels_outside(corpus: Corpus, labels: list[str]) -> list[str]:
    known = {label.casefold() for label in labels}
    return [label for label in _labels_of(corpus.entries) if label.casefold() not in known]


def _unsplit(corpus: Corpus, labels: list[str]) -> Split:
    if not 0 < len(labels) <= MAX_LABELS:
        raise TalkiesError(f"The corpus has {len(labels)} labels; 1 to {MAX_LABELS} can be learnt.")
    return Split(corpus, labels, label_matrix([entry.labels for entry in corpus.entries], labels))


def held_out(corpus: Corpus, shares: dict[str, float], seed: int) -> Split:
    given = [entry.split for entry in corpus.entries]
    if set(given) == {"test"}:
        raise TalkiesError("Every document is marked test, which leaves none to learn from. score= scores a model.")
    # A label that only test rows have must not become an output of the model.
    whole = _unsplit(corpus, _labels_of(entry for entry in corpus.entries if entry.split != "test"))
    sides = assign_splits(given, whole.truth, corpus.groups, shares, seed)
    if dropped := [entry.id for entry, side in zip(corpus.entries, sides, strict=True) if side == "dropped"]:
        log.warning("%d left out, as their near-duplicates are held out: %s", len(dropped), ", ".join(dropped))
    needed = ["train", "val", "test"] if shares["val"] else ["train", "test"]
    rows = {side: some for side, some in rows_by_side(sides, needed).items() if len(some)}
    test_only = _labels_outside(corpus, whole.labels)
    if unlearnt := [*compress(whole.labels, ~whole.truth[rows["train"]].any(0)), *test_only]:
        log.warning("No train document has the labels %s: they cannot be learnt.", ", ".join(unlearnt))
    if untested := list(compress(whole.labels, ~whole.truth[rows["test"]].any(0))):
        log.warning("No test document has the labels %s: macro averages leave them out.", ", ".join(untested))
    return replace(whole, rows=rows, test_only_labels=test_only)


def cross_validation(corpus: Corpus, n_folds: int, val_share: float, seed: int) -> list[Split]:
    """Every work is tested once, whatever split the corpus gives it."""
    whole = _unsplit(corpus, _labels_of(corpus.entries))
    folds = assign_folds(whole.truth, corpus.groups, [1 / n_folds] * n_folds, seed)
    if n_folds < 2 or len(set(folds)) < n_folds:
        raise TalkiesError(f"{len(folds)} documents cannot be cut into {n_folds} folds.")
    splits = []
    for fold in range(n_folds):
        rows = {"train": np.flatnonzero(folds != fold), "test": np.flatnonzero(folds == fold)}
        if val_share:
            rest = rows["train"]
            is_val = stratified_sample(whole.truth[rest], corpus.groups[rest], val_share, seed)
            if not is_val.any():
                raise TalkiesError(f"{len(folds)} documents are too few for {n_folds} folds with validation.")
            rows |= {"train": rest[~is_val], "val": rest[is_val]}
        splits.append(replace(whole, rows=rows))
    return splits


def for_scoring(corpus: Corpus, labels: list[str]) -> Split:
    """The corpus's test split if it names one, else all of it, under a trained model's labels."""
    if not label_matrix([_labels_of(corpus.entries)], labels).any():
        raise TalkiesError(f"The corpus has none of the model's labels ({', '.join(labels)}).")
    if unknown := _labels_outside(corpus, labels):
        log.warning("Not scored, since the model does not know them: %s", ", ".join(unknown))
    test = rows_to_score([entry.split for entry in corpus.entries])
    return replace(_unsplit(corpus, labels), rows={"test": test})

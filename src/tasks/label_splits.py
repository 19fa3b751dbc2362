"""A corpus's labels as a matrix, and its rows on each side of a split."""

import logging
from dataclasses import dataclass, field, replace

import numpy as np

from ..data.corpus import Corpus
from ..data.splits import assign_folds, assign_splits, rows_by_side, stratified_sample
from ..errors import TalkiesError

log = logging.getLogger(__name__)

MAX_LABELS = 5000


@dataclass(frozen=True)
class Split:
    corpus: Corpus
    labels: list[str]
    truth: np.ndarray  # bool [works, labels]
    rows: dict[str, np.ndarray] = field(default_factory=dict)


def label_matrix(label_lists: list[list[str]], labels: list[str]) -> np.ndarray:
    column = {label.casefold(): i for i, label in enumerate(labels)}
    truth = np.zeros((len(label_lists), len(labels)), bool)
    for row, given in zip(truth, label_lists, strict=True):
        row[[column[label.casefold()] for label in given if label.casefold() in column]] = True
    return truth


def _unsplit(corpus: Corpus, labels: list[str] | None = None) -> Split:
    labels = labels or sorted({label for entry in corpus.entries for label in entry.labels})
    if not 0 < len(labels) <= MAX_LABELS:
        raise TalkiesError(f"The corpus has {len(labels)} labels; 1 to {MAX_LABELS} can be learnt.")
    return Split(corpus, labels, label_matrix([entry.labels for entry in corpus.entries], labels))


def held_out(corpus: Corpus, shares: dict[str, float], seed: int) -> Split:
    whole = _unsplit(corpus)
    sides = assign_splits([entry.split for entry in corpus.entries], whole.truth, corpus.groups, shares, seed)
    if dropped := [entry.id for entry, side in zip(corpus.entries, sides, strict=True) if side == "dropped"]:
        log.warning("%d left out, as their near-duplicates are held out: %s", len(dropped), ", ".join(dropped))
    rows = rows_by_side(sides)
    for name, consequence in (("train", "they cannot be learnt"), ("test", "macro averages leave them out")):
        if absent := [label for label, n in zip(whole.labels, whole.truth[rows[name]].sum(0), strict=True) if not n]:
            log.warning("No %s document has the labels %s: %s.", name, ", ".join(absent), consequence)
    return replace(whole, rows=rows)


def cross_validation(corpus: Corpus, n_folds: int, val_share: float, seed: int) -> list[Split]:
    """Every work is tested once, whatever split the corpus gives it."""
    whole = _unsplit(corpus)
    folds = assign_folds(whole.truth, corpus.groups, [1 / n_folds] * n_folds, seed)
    if n_folds < 2 or len(set(folds)) < n_folds:
        raise TalkiesError(f"{len(folds)} documents cannot be cut into {n_folds} folds.")
    splits = []
    for fold in range(n_folds):
        rows = {"train": np.flatnonzero(folds != fold), "test": np.flatnonzero(folds == fold)}
        if val_share:
            rest = rows["train"]
            is_val = stratified_sample(whole.truth[rest], corpus.groups[rest], val_share, seed)
            rows |= {"train": rest[~is_val], "val": rest[is_val]}
        splits.append(replace(whole, rows=rows))
    return splits


def for_scoring(corpus: Corpus, labels: list[str]) -> Split:
    """The corpus's test split if it names one, else all of it, under a trained model's labels."""
    found = {label.casefold(): label for entry in corpus.entries for label in entry.labels}
    unknown = sorted(found[name] for name in found.keys() - {label.casefold() for label in labels})
    if len(unknown) == len(found):
        raise TalkiesError(f"The corpus has none of the model's labels ({', '.join(labels)}).")
    if unknown:
        log.warning("Not scored, since the model does not know them: %s", ", ".join(unknown))
    given = np.array([entry.split == "test" for entry in corpus.entries])
    return replace(_unsplit(corpus, labels), rows={"test": np.flatnonzero(given | ~given.any())})

"""The splits of a run, for every task: one held-out set or folds, without the texts that a model has seen."""

import logging
from collections import Counter

import numpy as np

from ..data.corpora.splits import (
    Items,
    Split,
    assign_folds,
    assign_splits,
    hashed_folds,
    hashed_splits,
    stratified_sample,
    without_straddlers,
)
from ..errors import TalkiesError
from ..tasks.task import Task

log = logging.getLogger(__name__)


def training_splits(task: Task, items: Items) -> list[Split]:
    """The model of the first one is exported, and the answers of all are pooled."""
    if not task.folds:
        return [_held_out(task, items, task.needed_sides)]
    if task.tunes:
        return _cross_validation(task, items)
    # With nothing to tune, a test set that the data marks will do, and the export learns from all the rest.
    whole = _held_out(task, items, ["train"])
    if len(whole.test):
        return [whole]
    folds = _folds(task, items, whole.train)
    return [whole, *(Split(whole.train[folds != i], whole.test, whole.train[folds == i]) for i in range(task.folds))]


def scoring_split(items: Items) -> Split:
    """For a model that is already fitted: the test split if the data has one, else all of it."""
    return Split.of(items.marks if "test" in items.marks else ["test"] * len(items.marks))


def seen(rows: np.ndarray, items: Items, learnt_from: set[str]) -> np.ndarray:
    """A mask of the rows whose text a model learnt from. Those of test are never scored."""
    return np.array([items.digests[row] in learnt_from for row in rows], bool)


def _held_out(task: Task, items: Items, needed: list[str]) -> Split:
    if set(items.marks) == {"test"}:
        raise TalkiesError(
            f"Every document is marked test, which leaves none to learn from: the corpus has only {len(items.marks)}. "
            "score= scores a model."
        )
    if items.strata is not None:
        shares = {"val": task.val_share, "test": task.test_share}
        sides = assign_splits(items.marks, items.strata, np.asarray(items.groups), shares, task.split_seed)
    elif "dropped" in items.marks:
        sides = np.array(items.marks)
    else:
        sides = without_straddlers([mark or "train" for mark in items.marks], items.groups)
    if dropped := [items.names[row] for row in np.flatnonzero(sides == "dropped").tolist()]:
        log.warning("%d left out, as their near-duplicates are held out: %s", len(dropped), ", ".join(dropped[:20]))
    if empty := [side for side in needed if side not in sides]:
        sizes = ", ".join(f"{n} {side}" for side, n in Counter(sides.tolist()).items())
        raise TalkiesError(
            f"No documents are left for {' or '.join(empty)}: the corpus has only {len(sides)} ({sizes})."
        )
    return Split.of(sides)


def _cross_validation(task: Task, items: Items) -> list[Split]:
    """Every item is tested once, whatever side the data gives it."""
    everything = np.arange(len(items.names))
    folds = _folds(task, items, everything)
    splits = []
    for fold in np.unique(folds):
        rest = everything[folds != fold]
        is_val = _validation_mask(task, items, rest)
        if task.val_share and not 0 < is_val.sum() < len(rest):
            raise TalkiesError(f"{len(folds)} documents are too few for {task.folds} folds with validation.")
        splits.append(Split(rest[~is_val], rest[is_val], everything[folds == fold]))
    return splits


def _folds(task: Task, items: Items, rows: np.ndarray) -> np.ndarray:
    assert task.folds
    groups = np.asarray(items.groups)[rows]
    if items.strata is None:
        folds = hashed_folds(groups.tolist(), task.folds)
    else:
        folds = assign_folds(items.strata[rows], groups, [1 / task.folds] * task.folds, task.split_seed)
    if task.folds < 2 or len(set(folds)) < task.folds:
        raise TalkiesError(f"{len(rows)} documents cannot be cut into {task.folds} folds.")
    return folds


def _validation_mask(task: Task, items: Items, rows: np.ndarray) -> np.ndarray:
    groups = np.asarray(items.groups)[rows]
    if not task.val_share:
        return np.zeros(len(rows), bool)
    if items.strata is None:
        return hashed_splits(groups.tolist(), [None] * len(rows), task.val_share, 0) == "val"
    return stratified_sample(items.strata[rows], groups, task.val_share, task.split_seed)

"""Split works into train, validation and test, keeping near-duplicates on one side."""

from collections.abc import Sequence

import numpy as np

from ..errors import TalkiesError

SPLITS = ("train", "val", "test")


def assign_splits(
    given: Sequence[str | None], truth: np.ndarray, groups: np.ndarray, shares: dict[str, float], seed: int
) -> np.ndarray:
    """The name of each work's split, or `dropped`.

    A split that `given` does not name is carved out of train. A work whose near-duplicate was given to a
    later split is dropped, which leaves the test set as it was given.
    """
    rank = np.array([SPLITS.index(split or "train") for split in given])
    group_rank = np.zeros(groups.max() + 1, int)
    np.maximum.at(group_rank, groups, rank)
    splits = np.array([*SPLITS, "dropped"])[np.where(rank < group_rank[groups], len(SPLITS), rank)]
    for name in ("test", "val"):
        if name not in splits:
            pool = np.flatnonzero(splits == "train")
            share = min(shares[name] * len(splits) / max(len(pool), 1), 0.5)
            splits[pool[stratified_sample(truth[pool], groups[pool], share, seed)]] = name
    if empty := [name for name in SPLITS if name not in splits]:
        raise TalkiesError(f"No documents are left for {' or '.join(empty)}: the corpus has only {len(given)}.")
    return splits


def stratified_sample(truth: np.ndarray, groups: np.ndarray, share: float, seed: int) -> np.ndarray:
    """A mask of whole groups that holds about `share` of each label: at least one group, if there are two."""
    chosen = assign_folds(truth, groups, [1 - share, share], seed) == 1
    return chosen if chosen.any() or len(set(groups)) < 2 else groups == groups[0]


def assign_folds(truth: np.ndarray, groups: np.ndarray, shares: list[float], seed: int) -> np.ndarray:
    """Each work's fold, by iterative stratification (Sechidis et al. 2011) of whole groups."""
    from iterstrat.ml_stratifiers import IterativeStratification

    names, members = np.unique(groups, return_inverse=True)
    random = np.random.RandomState(seed)
    members = random.permutation(len(names))[members]  # the algorithm itself goes in order
    labels = np.zeros((len(names), truth.shape[1]), bool)
    np.logical_or.at(labels, members, truth)
    return IterativeStratification(labels, np.array(shares), random)[members]

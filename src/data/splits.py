"""Split works into train, validation and test, keeping near-duplicates on one side."""

from collections.abc import Iterable, Sequence

import numpy as np
import xxhash

from ..errors import TalkiesError

SPLITS = ("train", "val", "test")


def assign_splits(
    given: Sequence[str | None], truth: np.ndarray, groups: np.ndarray, shares: dict[str, float], seed: int
) -> np.ndarray:
    """The name of each work's split, or `dropped`.

    A split that `given` does not name is carved out of train. A work whose near-duplicate was given to a
    later split is dropped, which leaves the test set as it was given.
    """
    splits = without_straddlers([split or "train" for split in given], groups)
    for name in ("test", "val"):
        if name not in splits:
            pool = np.flatnonzero(splits == "train")
            share = min(shares[name] * len(splits) / max(len(pool), 1), 0.5)
            splits[pool[stratified_sample(truth[pool], groups[pool], share, seed)]] = name
    return splits


def without_straddlers(splits: Iterable[str], groups: np.ndarray) -> np.ndarray:
    """Marks as `dropped` each work whose group reaches into a later split."""
    rank = np.array([SPLITS.index(split) for split in splits])
    group_rank = np.zeros(groups.max() + 1, int)
    np.maximum.at(group_rank, groups, rank)
    return np.array([*SPLITS, "dropped"])[np.where(rank < group_rank[groups], len(SPLITS), rank)]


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


def hashed_splits(keys: Sequence[str], given: Sequence[str | None], val_share: float, test_share: float) -> np.ndarray:
    """The name of each item's split. Items with the same key stay together, whatever others there are.

    A split that `given` does not name is carved out of the earliest one that it does.
    """
    named = [name for name in SPLITS if name in given]
    splits = np.array([(split or "train") if len(named) > 1 else "train" for split in given], dtype=object)
    place = np.array([xxhash.xxh3_64_intdigest(key.encode()) / 2**64 for key in keys])
    if len(named) > 1 and "train" not in splits:
        splits[splits == "val"] = "train"
    pool, start = splits == "train", 0.0
    for name, share in (("test", test_share), ("val", val_share)):
        if name not in splits:
            splits[pool & (start <= place) & (place < start + share)] = name
            start += share
    return splits


def hashed_folds(keys: Sequence[str], n_folds: int) -> list[np.ndarray]:
    """A mask for each fold. Items with the same key stay together."""
    folds = np.array([xxhash.xxh3_64_intdigest(key.encode()) % max(n_folds, 1) for key in keys])
    if n_folds < 2 or len(set(folds)) < n_folds:
        raise TalkiesError(f"{len(keys)} items cannot be cut into {n_folds} folds.")
    return [folds == fold for fold in range(n_folds)]


def rows_by_side(splits: np.ndarray, needed: Sequence[str] = SPLITS) -> dict[str, np.ndarray]:
    if empty := [name for name in needed if name not in splits]:
        raise TalkiesError(f"No documents are left for {' or '.join(empty)}: the corpus has only {len(splits)}.")
    return {name: np.flatnonzero(splits == name) for name in SPLITS}

"""Find hashes in a sorted array of them."""

import numpy as np


def look_up(known: np.ndarray, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each term's place in the sorted array `known`, and whether it is really there."""
    if not len(known):
        return np.zeros(len(terms), int), np.zeros(len(terms), bool)
    places = known.searchsorted(terms).clip(max=len(known) - 1)
    return places, known[places] == terms

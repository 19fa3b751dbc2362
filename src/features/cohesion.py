"""How alike the text is on the two sides of each gap: the cosine of the k sequences before it and the k after.

Both functions give [sequences], where item g is for the gap before sequence g. Time and memory are linear.
"""

import numpy as np


def count_cohesion(sequence: np.ndarray, terms: np.ndarray, weights: np.ndarray, n: int, k: int) -> np.ndarray:
    """For weighted word counts, without building a vector for any block.

    A dot product of counts is a sum over pairs of occurrences of one term, and each pair adds to a run of gaps.
    """
    cells, inverse = np.unique(terms.astype(np.int64) * (n + 2 * k) + sequence, return_inverse=True)
    weight, place = np.bincount(inverse, weights), cells % (n + 2 * k)
    across, within = np.zeros(n + k + 1), np.zeros(n + k + 1)  # differences; `within` by the block's start + k

    def add(total: np.ndarray, first: np.ndarray, last: np.ndarray, amount: np.ndarray) -> None:
        total += np.bincount(first, amount, len(total)) - np.bincount(last + 1, amount, len(total))

    add(within, place + 1, place + k, weight**2)
    earlier = np.arange(len(cells))
    for lag in range(1, 2 * k):
        earlier = earlier[earlier + lag < len(cells)]
        earlier = earlier[cells[earlier + lag] - cells[earlier] < 2 * k]  # so the same term, too
        if not len(earlier):
            break
        a, b, product = place[earlier], place[earlier + lag], weight[earlier] * weight[earlier + lag]
        add(across, np.maximum(a + 1, b - k + 1), np.minimum(b, a + k), product)
        near = b - a < k
        add(within, b[near] + 1, a[near] + k, 2 * product[near])
    squares = np.cumsum(within)
    return _cosine(np.cumsum(across)[:n], squares[:n], squares[k : n + k])


def vector_cohesion(vectors: np.ndarray, k: int) -> np.ndarray:
    """For one vector a sequence. A block is the sum of its vectors."""
    sums = np.cumsum(np.vstack([np.zeros_like(vectors[:1]), vectors]), 0, dtype=np.float64)
    gaps = np.arange(len(vectors))
    before, after = sums[gaps] - sums[(gaps - k).clip(0)], sums[(gaps + k).clip(max=len(vectors))] - sums[gaps]
    return _cosine(*(np.einsum("ij,ij->i", *pair) for pair in ((before, after), (before, before), (after, after))))


def _cosine(dot: np.ndarray, square_before: np.ndarray, square_after: np.ndarray) -> np.ndarray:
    filled = np.minimum(square_before, square_after) > 1e-6  # running sums leave dust where a block is empty
    return np.where(filled, dot, 0).round(7) / np.sqrt(np.where(filled, square_before * square_after, 1))

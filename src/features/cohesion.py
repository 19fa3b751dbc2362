"""Lexical cohesion: the cosine similarity of the text on the two sides of each gap.

With x[s] the vector of sequence s, and block(g) = x[g] + ... + x[g + k - 1]:

    cohesion[g] = block(g - k) . block(g) / (|block(g - k)| |block(g)|)

Both functions give [sequences], where item g is for the gap before sequence g. Time and memory are linear.
"""

import numpy as np


def count_cohesion(sequence: np.ndarray, terms: np.ndarray, weights: np.ndarray, n: int, k: int) -> np.ndarray:
    """For weighted word counts in `n` sequences, without building a vector for any block.

    A dot product of counts is a sum over pairs of occurrences of one term. For a term in sequences a < b:

        block(g - k) . block(g)  gains    x[a] x[b]  for  max(a + 1, b - k + 1) <= g <= min(b, a + k)
        |block(g - k)|^2         gains  2 x[a] x[b]  for  b + 1 <= g <= a + k
        |block(g - k)|^2         gains    x[a]^2     for  a + 1 <= g <= a + k

    Each gain covers a range of g, so it goes into a difference array, which is summed up at the end.
    """
    stride = n + 2 * k  # keeps the cells of two terms at least 2k apart
    cells, inverse = np.unique(terms.astype(np.int64) * stride + sequence, return_inverse=True)
    x = np.bincount(inverse, weights)
    position = cells % stride
    dot_diffs = np.zeros(n + k + 1)
    square_diffs = np.zeros(n + k + 1)

    _add_to_ranges(square_diffs, position + 1, position + k, x**2)
    earlier = np.arange(len(cells))
    for lag in range(1, 2 * k):  # pairs each cell with the one `lag` cells on
        earlier = earlier[earlier + lag < len(cells)]
        earlier = earlier[cells[earlier + lag] - cells[earlier] < 2 * k]  # so the same term, too
        if not len(earlier):
            break
        a = position[earlier]
        b = position[earlier + lag]
        product = x[earlier] * x[earlier + lag]
        _add_to_ranges(dot_diffs, np.maximum(a + 1, b - k + 1), np.minimum(b, a + k), product)
        same_block = b - a < k
        _add_to_ranges(square_diffs, b[same_block] + 1, a[same_block] + k, 2 * product[same_block])
    squares = np.cumsum(square_diffs)
    return _cosine(np.cumsum(dot_diffs)[:n], squares[:n], squares[k : n + k])


def _add_to_ranges(diffs: np.ndarray, first: np.ndarray, last: np.ndarray, amounts: np.ndarray) -> None:
    diffs += np.bincount(first, amounts, len(diffs)) - np.bincount(last + 1, amounts, len(diffs))


def vector_cohesion(vectors: np.ndarray, k: int) -> np.ndarray:
    """For dense vectors [sequences, width]."""
    prefix_sums = np.cumsum(np.vstack([np.zeros_like(vectors[:1]), vectors]), 0, dtype=np.float64)
    gaps = np.arange(len(vectors))
    before = prefix_sums[gaps] - prefix_sums[(gaps - k).clip(0)]
    after = prefix_sums[(gaps + k).clip(max=len(vectors))] - prefix_sums[gaps]
    return _cosine(np.vecdot(before, after), np.vecdot(before, before), np.vecdot(after, after))


def _cosine(dot: np.ndarray, square_before: np.ndarray, square_after: np.ndarray) -> np.ndarray:
    filled = np.minimum(square_before, square_after) > 1e-6  # running sums leave rounding errors where a block is empty
    return np.where(filled, dot, 0).round(7) / np.sqrt(np.where(filled, square_before * square_after, 1))

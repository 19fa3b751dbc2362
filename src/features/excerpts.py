"""Passages spread over a whole work."""

import numpy as np


def excerpts(text: str, n_words: int, max_count: int | None) -> list[str]:
    """Runs of whole units with about `n_words` each, evenly spaced if there would be more than `max_count`."""
    units = text.split("\n")
    ends = np.cumsum([unit.count(" ") + 1 for unit in units])
    n_parts = max(round(ends[-1] / n_words), 1)
    edges = [0, *(ends.searchsorted(np.arange(1, n_parts) * ends[-1] / n_parts) + 1).tolist(), len(units)]
    count = min(n_parts, max_count or n_parts)
    chosen = (2 * np.arange(count) + 1) * n_parts // (2 * count)  # the middles of `count` equal stretches
    parts = (" ".join(units[edges[i] : edges[i + 1]]) for i in chosen)
    max_words = 4 * n_words  # one unit may be of any length
    return [" ".join(part.split(maxsplit=max_words)[:max_words]) for part in parts if part] or [""]

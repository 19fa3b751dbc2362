"""Passages spread over a whole work."""

import numpy as np


def excerpts(text: str, n_words: int, most: int | None) -> list[str]:
    """Runs of whole units with about `n_words` each, evenly spaced if there would be more than `most`."""
    units = text.split("\n")
    ends = np.cumsum([unit.count(" ") + 1 for unit in units])
    n_parts = max(round(ends[-1] / n_words), 1)
    edges = [0, *(ends.searchsorted(np.arange(1, n_parts) * ends[-1] / n_parts) + 1).tolist(), len(units)]
    count = min(n_parts, most or n_parts)
    parts = (" ".join(units[edges[i] : edges[i + 1]]) for i in (2 * np.arange(count) + 1) * n_parts // (2 * count))
    return [" ".join(part.split(maxsplit=4 * n_words)[: 4 * n_words]) for part in parts if part] or [""]

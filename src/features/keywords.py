"""The words that set one part of a text apart from the rest."""

import numpy as np

from .running_words import RunningWords


def keywords_of_parts(words: RunningWords, starts: np.ndarray, count: int) -> list[list[str]]:
    """`starts` has each part's first unit. Words are ranked by TF-IDF, with the parts as the documents."""
    usable = words.is_content & np.array([2 < len(word) < 14 and not word.isdigit() for word in words.distinct], bool)
    kept = usable[words.sequence]
    n_distinct = max(len(words.distinct), 1)
    parts = starts.searchsorted(words.unit[kept], side="right") - 1
    cells, counts = np.unique(parts * n_distinct + words.sequence[kept], return_counts=True)
    part, word = np.divmod(cells, n_distinct)
    lengths = np.fromiter(map(len, words.distinct), int)[word]  # among words said once, the longer says more
    idf = np.log((len(starts) + 1) / np.bincount(word)[word])
    scores = np.log(counts + 0.5) * idf + 0.01 * np.minimum(lengths, 7)
    order = np.lexsort((-scores, part))
    ranked = np.split(word[order], part[order].searchsorted(np.arange(1, len(starts))))
    return [[words.distinct[i].decode() for i in some[:count]] for some in ranked]

"""Find the catalogue's films whose keys equal, or nearly equal, the keys asked for."""

import re
from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import process
from rapidfuzz.distance import OSA

from .catalogue import KEY_PENALTY

Hits = dict[str, list[tuple[int, float]]]  # key -> catalogue rows, each with its penalty

_MIN_FUZZY = 6
_TYPO_PENALTY = 2.5
_REWORDED_PENALTY = 6.0


def exact_hits(catalogue: pa.Table, keys: set[str]) -> Hits:
    hits: Hits = defaultdict(list)
    wanted = pa.array(keys - {""}, pa.string())
    for column, penalty in KEY_PENALTY.items():
        rows = pc.indices_nonzero(pc.is_in(catalogue[column], wanted))
        for row, key in zip(rows.to_pylist(), catalogue[column].take(rows).to_pylist(), strict=True):
            hits[key].append((row, penalty))
    return hits


def fuzzy_hits(catalogue: pa.Table, keys: set[str]) -> Hits:
    """Only titles that share a key's first or last letters are compared: a slip seldom spoils both ends."""
    hits: Hits = defaultdict(list)
    for column in ("primary_key", "original_key"):
        titles = catalogue[column].combine_chunks().fill_null("")
        for start, stop in ((0, 3), (-3, None)):
            blocks = defaultdict(list)
            for key in keys:
                if len(key) >= _MIN_FUZZY:
                    blocks[key[start:stop]].append(key)
            ends = pc.utf8_slice_codeunits(titles, start, stop)
            block_of = pc.index_in(ends, pa.array(list(blocks), pa.string())).fill_null(-1).to_numpy()
            order = np.argsort(block_of, kind="stable")
            edges = np.searchsorted(block_of[order], np.arange(len(blocks) + 1))
            for block, queries in enumerate(blocks.values()):
                rows = order[edges[block] : edges[block + 1]]
                choices = titles.take(rows).to_pylist()
                for key in queries:
                    max_typos = min(1 + len(key) // 12, 3)
                    matches = process.extract(key, choices, scorer=OSA.distance, score_cutoff=max_typos, limit=30)
                    for near, typos, i in matches:
                        # Titles that differ in a digit are different films.
                        if typos and list(filter(str.isdigit, near)) == list(filter(str.isdigit, key)):
                            hits[key].append((int(rows[i]), KEY_PENALTY[column] + 1 + _TYPO_PENALTY * typos))
    return hits


def reworded_hits(catalogue: pa.Table, wanted: dict[tuple[str, int], str]) -> Hits:
    """Films of the stated year that share most words with a title, as one retitled for another country does.

    `wanted` maps a key and its year to the title as it was written.
    """
    starts = pc.utf8_slice_codeunits(catalogue["primary_key"], 0, 3)
    blocks = pc.binary_join_element_wise(starts, catalogue["year"].cast(pa.string()), "")
    rows = pc.indices_nonzero(pc.is_in(blocks, pa.array([f"{key[:3]}{year}" for key, year in wanted], pa.string())))
    films = defaultdict(list)
    titles = catalogue["title"].take(rows).to_pylist()
    for row, block, title in zip(rows.to_pylist(), blocks.take(rows).to_pylist(), titles, strict=True):
        films[block].append((row, _words(title)))
    hits: Hits = defaultdict(list)
    for (key, year), title in wanted.items():
        words = _words(title)
        for row, others in films[f"{key[:3]}{year}"]:
            shared = len(words & others)
            if shared < 2:
                continue
            dice = 2 * shared / (len(words) + len(others))
            if dice >= 0.65:
                hits[key].append((row, _REWORDED_PENALTY + 3 * (1 - dice)))
    return hits


def _words(title: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", title.casefold().replace("'", ""))) - {"the", "a", "an", "and", "of"}

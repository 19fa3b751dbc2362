"""Rank works for a query: all of them by BM25 and their vectors, and the best again by their passages."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ...data.lookup import look_up
from ...data.texts import Row
from .predictor import SIGNALS, STEMS, SearchPredictor, passage_of_each_word

# In a whole film a word's tenth mention still says something, so saturation comes late.
_K1, _B, _IDF_POWER = 5.0, 0.85, 0.7
# Nearly every novel says "garden" somewhere. So a work longer than this counts as if it were sampled down to it.
_FILM_LENGTH = 5000  # content words
_CANDIDATES = 40
_FIRST_PASS = 4  # of the SIGNALS
_MOST_QUERY_CHARACTERS = 2000


def postings(
    rows: Iterable[Row], k1: float = _K1, b: float = _B, longest: float = _FILM_LENGTH
) -> dict[str, np.ndarray]:
    """For each stem, the works that have it, its saturated count in each, and its document frequency."""
    stems, counts = zip(*((row["stems"], row["counts"]) for row in rows), strict=True)
    lengths = np.array([some.sum() for some in counts], np.float32)
    terms = np.unique(np.concatenate(stems))
    ends, columns = (
        np.cumsum([0, *map(len, stems)]),
        np.concatenate([terms.searchsorted(s).astype(np.int32) for s in stems]),
    )
    matrix = sparse.csr_matrix(
        (np.concatenate(counts, dtype=np.float32), columns, ends), (len(stems), len(terms))
    ).tocsc()
    damping = k1 * (1 - b + b * lengths / np.clip(lengths.mean(), 1, longest))
    values = matrix.data * (k1 + 1) / (matrix.data + damping[matrix.indices])
    sampled = np.minimum(matrix.data * np.minimum(longest / lengths.clip(1), 1)[matrix.indices], 1)
    documents = np.add.reduceat(sampled, matrix.indptr[:-1]) if len(terms) else sampled
    arrays = {"terms": terms, "ends": matrix.indptr, "works": matrix.indices, "documents": documents}
    return arrays | {"values": values.astype(np.float32)}


def index_arrays(rows: Iterable[Row], model: SearchPredictor) -> dict[str, np.ndarray]:
    """All that ranking needs at hand, from rows of the model's step."""
    kept = [{name: row[name] for name in ("stems", "counts", "meaning", "plot")} for row in rows]
    index = postings(kept)
    # Some works are full of the words that plots are made of, and would come up for anything.
    places, known = look_up(model.vectors.terms, index["terms"])
    weights = model.telling[places] * _idf(len(kept), index["documents"]) ** _IDF_POWER
    squares = sparse.csc_matrix((index["values"] ** 2, index["works"], index["ends"]), (len(kept), len(places)))
    breadth = np.sqrt(squares @ (known * model.asked[places] * weights**2)).astype(np.float32)
    return index | {"breadth": breadth} | {name: np.stack([row[name] for row in kept]) for name in ("meaning", "plot")}


def _idf(n_works: int, documents: np.ndarray) -> np.ndarray:
    return np.log((n_works + 1) / (documents + 0.5))


def bm25(
    index: Mapping[str, np.ndarray], n_works: int, stems: np.ndarray, power: float, factors: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each work's score, and each stem's weight."""
    scores, weights = np.zeros(n_works, np.float32), np.zeros(len(stems), np.float32)
    places, known = look_up(index["terms"], stems)
    for i in np.flatnonzero(known):
        start, end = index["ends"][places[i] : places[i] + 2]
        weights[i] = factors[i] * _idf(n_works, index["documents"][places[i]]) ** power
        scores[index["works"][start:end]] += weights[i] * index["values"][start:end]
    return scores, weights


@dataclass(frozen=True)
class Ranked:
    works: np.ndarray  # best first
    scores: np.ndarray
    signals: np.ndarray  # [works, SIGNALS]
    passages: np.ndarray  # [works, 2]: the first unit of each one's best passage, and of the next or -1


@dataclass
class Ranker:
    model: SearchPredictor
    index: Mapping[str, np.ndarray]
    row_of: Callable[[int], Row]

    def first_pass(self, query: Row) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """[works, first signals], the weight of each stem, and the query's vector."""
        places, known = look_up(self.model.vectors.terms, query["stems"])
        factors = np.where(known, self.model.telling[places], 1)
        words, weights = bm25(self.index, len(self.index["plot"]), query["stems"], _IDF_POWER, factors)
        vector = self.model.query_vector(query)
        by_chance = np.linalg.norm(weights) * self.index["breadth"]
        signals = [words, self.index["meaning"] @ vector, self.index["plot"] @ vector, -by_chance]
        return np.stack(signals, 1), weights, vector

    def rank(self, text: str, count: int, allowed: np.ndarray | None = None) -> Ranked:
        query = STEMS.compute([text[:_MOST_QUERY_CHARACTERS]])[0]
        first, weights, vector = self.first_pass(query)
        related = first[:, :-1].any(1)
        rows = np.flatnonzero(related if allowed is None else related & allowed)
        rows = rows[top(first[rows] @ self.model.weights[:_FIRST_PASS], max(count, _CANDIDATES))]
        likeness = self.model.vectors.values @ vector * self.model.vectors.scales  # of every known stem
        second = [self._second_pass(self.row_of(row), query, weights, likeness) for row in rows.tolist()]
        signals = np.hstack([first[rows], np.reshape([s for s, _ in second], (-1, len(SIGNALS) - _FIRST_PASS))])
        best = top(scores := signals @ self.model.weights, count)
        return Ranked(rows[best], scores[best], signals[best], np.array([second[i][1] for i in best], int))

    def _second_pass(
        self, row: Row, query: Row, weights: np.ndarray, likeness: np.ndarray
    ) -> tuple[list[float], list[int]]:
        n_passages, n_stems, passage = len(row["passage_starts"]), len(weights), passage_of_each_word(row)
        places, known = look_up(query["stems"], row["stems"])
        asked = np.where(known, places, -1)[row["sequence"]]  # for each word, its place in the query
        hits = np.flatnonzero(asked >= 0)
        counts = np.bincount(passage[hits] * n_stems + asked[hits], minlength=n_passages * n_stems)
        by_words = (2 * counts / (counts + 1)).reshape(n_passages, n_stems) @ weights
        places, known = look_up(self.model.vectors.terms, row["stems"])
        sums = np.bincount(passage, (likeness[places] * known)[row["sequence"]], n_passages)
        # A passage of a few words is near anything by chance.
        by_meaning = sums / np.maximum(row["passage_norms"], 0.7 * row["passage_norms"].mean() + 1e-9)

        firsts = hits[:-1][np.diff(hits) == 1]
        pairs, times = np.unique(asked[firsts] * n_stems + asked[firsts + 1], return_counts=True)
        wanted = np.isin(pairs, query["sequence"][:-1] * n_stems + query["sequence"][1:])
        by_pairs = (weights[pairs // n_stems] + weights[pairs % n_stems]) * times / (times + 1) @ wanted

        best = int(np.argmax(by_words / max(weights.sum(), 1e-9) + by_meaning))
        return [by_pairs, by_words.max(), by_meaning.max()], [*row["passage_units"][best : best + 2], -1][:2]


def top(scores: np.ndarray, count: int) -> np.ndarray:
    """The places of the highest scores, in order."""
    best = np.sort(np.argpartition(-scores, count - 1)[:count]) if count < len(scores) else np.arange(len(scores))
    return best[np.argsort(-scores[best], kind="stable")]

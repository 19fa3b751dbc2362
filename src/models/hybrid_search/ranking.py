"""Rank works for a query: all of them by BM25 and their vectors, and the best again by their passages.

A work's score is a weighted sum of the SIGNALS. For work d, and over the distinct stems t of the query:

    tf(t, d)   = count * (k1 + 1) / (count + k1 * (1 - b + b * length(d) / mean length))
    idf(t)     = log((works + 1) / (df(t) + 0.5))
    weight(t)  = term_boost(t) * idf(t) ** 0.7

    words      = sum of weight(t) * tf(t, d)
    meaning    = cos(query's vector, work's vector)
    plot       = cos(query's vector, predicted vector of the work's plot)
    breadth    = -|weight| * sqrt(sum over all stems s of query_df(s) * (weight(s) * tf(s, d)) ** 2)

The second pass adds, with sat(count) = count / (count + 1):

    pairs            = sum over the query's bigrams (s, t) of (weight(s) + weight(t)) * sat(count in d)
    passage words    = max over passages of the sum of 2 * weight(t) * sat(count in the passage)
    passage meaning  = max over passages of cos(query's vector, passage's vector)
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ...data.lookup import look_up
from ...data.texts import Row
from .predictor import SIGNALS, STEMS, SearchPredictor, passage_of_each_word

# In a whole film a word's tenth mention still says something, so saturation comes late.
_K1 = 5.0
_B = 0.85
_IDF_POWER = 0.7
# Nearly every novel says "garden" somewhere. So a work longer than this counts as if it were sampled down to it.
_FILM_LENGTH = 5000  # content words
_CANDIDATES = 40
_FIRST_PASS_SIGNALS = 4
_MAX_QUERY_CHARACTERS = 2000


def postings(
    rows: Iterable[Row], k1: float = _K1, b: float = _B, max_length: float = _FILM_LENGTH
) -> dict[str, np.ndarray]:
    """The inverted index: for each stem, the works that have it, its tf in each, and its document frequency."""
    stems, counts = zip(*((row["stems"], row["counts"]) for row in rows), strict=True)
    lengths = np.array([some.sum() for some in counts], np.float32)
    terms = np.unique(np.concatenate(stems))
    indptr = np.cumsum([0, *map(len, stems)])
    columns = np.concatenate([terms.searchsorted(some).astype(np.int32) for some in stems])
    data = np.concatenate(counts, dtype=np.float32)
    matrix = sparse.csr_matrix((data, columns, indptr), (len(stems), len(terms))).tocsc()
    works = matrix.indices

    length_norm = k1 * (1 - b + b * lengths / np.clip(lengths.mean(), 1, max_length))
    tf = matrix.data * (k1 + 1) / (matrix.data + length_norm[works])
    # A long work adds to a stem's document frequency only as far as a sample of `max_length` words would have it.
    sampling_rate = np.minimum(max_length / lengths.clip(1), 1)
    presence = np.minimum(matrix.data * sampling_rate[works], 1)
    df = np.add.reduceat(presence, matrix.indptr[:-1]) if len(terms) else presence
    return {"terms": terms, "ends": matrix.indptr, "works": works, "documents": df, "values": tf.astype(np.float32)}


def index_arrays(rows: Iterable[Row], model: SearchPredictor) -> dict[str, np.ndarray]:
    """All that ranking needs at hand, from rows of the model's step."""
    kept = [{name: row[name] for name in ("stems", "counts", "meaning", "plot")} for row in rows]
    index = postings(kept)
    # Some works are full of the words that plots are made of, and would come up for anything.
    places, known = look_up(model.vectors.terms, index["terms"])
    weights = model.term_boost[places] * _idf(len(kept), index["documents"]) ** _IDF_POWER
    squares = sparse.csc_matrix((index["values"] ** 2, index["works"], index["ends"]), (len(kept), len(places)))
    breadth = np.sqrt(squares @ (known * model.query_df[places] * weights**2)).astype(np.float32)
    return index | {"breadth": breadth} | {name: np.stack([row[name] for row in kept]) for name in ("meaning", "plot")}


def _idf(n_works: int, df: np.ndarray) -> np.ndarray:
    return np.log((n_works + 1) / (df + 0.5))


def bm25(
    index: Mapping[str, np.ndarray], n_works: int, stems: np.ndarray, power: float, boosts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each work's score, and each stem's weight."""
    scores = np.zeros(n_works, np.float32)
    weights = np.zeros(len(stems), np.float32)
    places, known = look_up(index["terms"], stems)
    for i in np.flatnonzero(known):
        start, end = index["ends"][places[i] : places[i] + 2]
        weights[i] = boosts[i] * _idf(n_works, index["documents"][places[i]]) ** power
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
        boosts = np.where(known, self.model.term_boost[places], 1)
        words, weights = bm25(self.index, len(self.index["plot"]), query["stems"], _IDF_POWER, boosts)
        vector = self.model.query_vector(query)
        breadth = np.linalg.norm(weights) * self.index["breadth"]
        signals = [words, self.index["meaning"] @ vector, self.index["plot"] @ vector, -breadth]
        return np.stack(signals, 1), weights, vector

    def rank(self, text: str, count: int, allowed: np.ndarray | None = None) -> Ranked:
        query = STEMS.compute([text[:_MAX_QUERY_CHARACTERS]])[0]
        first, weights, vector = self.first_pass(query)
        related = first[:, :-1].any(1)
        rows = np.flatnonzero(related if allowed is None else related & allowed)
        rows = rows[top(first[rows] @ self.model.weights[:_FIRST_PASS_SIGNALS], max(count, _CANDIDATES))]
        stem_scores = self.model.vectors.values @ vector * self.model.vectors.scales  # [known stems]
        signals = np.zeros((len(rows), len(SIGNALS)))
        signals[:, :_FIRST_PASS_SIGNALS] = first[rows]
        passages = np.zeros((len(rows), 2), int)
        for i, row in enumerate(rows.tolist()):
            work = self.row_of(row)
            signals[i, _FIRST_PASS_SIGNALS:], passages[i] = self._second_pass(work, query, weights, stem_scores)
        scores = signals @ self.model.weights
        best = top(scores, count)
        return Ranked(rows[best], scores[best], signals[best], passages[best])

    def _second_pass(
        self, row: Row, query: Row, weights: np.ndarray, stem_scores: np.ndarray
    ) -> tuple[list[float], list[int]]:
        """One work's remaining signals, and the bounds of its best passage."""
        n_passages = len(row["passage_starts"])
        n_stems = len(weights)
        passage = passage_of_each_word(row)

        places, known = look_up(query["stems"], row["stems"])
        query_stem = np.where(known, places, -1)[row["sequence"]]  # for each word, its index in the query's stems
        matches = np.flatnonzero(query_stem >= 0)
        counts = np.bincount(passage[matches] * n_stems + query_stem[matches], minlength=n_passages * n_stems)
        by_words = (2 * counts / (counts + 1)).reshape(n_passages, n_stems) @ weights

        places, known = look_up(self.model.vectors.terms, row["stems"])
        dots = np.bincount(passage, (stem_scores[places] * known)[row["sequence"]], n_passages)
        # A passage of a few words is near anything by chance.
        min_norm = 0.7 * row["passage_norms"].mean() + 1e-9
        by_meaning = dots / np.maximum(row["passage_norms"], min_norm)

        firsts = matches[:-1][np.diff(matches) == 1]
        bigrams, counts = np.unique(query_stem[firsts] * n_stems + query_stem[firsts + 1], return_counts=True)
        in_query = np.isin(bigrams, query["sequence"][:-1] * n_stems + query["sequence"][1:])
        by_pairs = (weights[bigrams // n_stems] + weights[bigrams % n_stems]) * counts / (counts + 1) @ in_query

        best = int(np.argmax(by_words / max(weights.sum(), 1e-9) + by_meaning))
        units = row["passage_units"]
        end = units[best + 1] if best + 1 < n_passages else -1
        return [by_pairs, by_words.max(), by_meaning.max()], [units[best], end]


def top(scores: np.ndarray, count: int) -> np.ndarray:
    """The places of the highest scores, in order."""
    best = np.sort(np.argpartition(-scores, count - 1)[:count]) if count < len(scores) else np.arange(len(scores))
    return best[np.argsort(-scores[best], kind="stable")]

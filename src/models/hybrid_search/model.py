"""Fit the search model: its embeddings and tables on train, and the weights of its signals on validation."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy import optimize, sparse, special

from ...data.fingerprints import fingerprint
from ...data.lookup import look_up
from ...data.texts import Row
from ...encoders.sentence_vectors import SentenceVectors
from ...features.running_words import RunningWords
from ...features.word_vectors import WordVectors, unit_length
from ...linear.ridge import solve_ridge
from ...settings import Amount, Count, Location
from ..problems.search import SearchProblem
from ..protocols import Run
from .embeddings import Pairs, tuned
from .predictor import STEMS, SearchPredictor
from .ranking import Ranker, index_arrays, postings

_STARTING_WEIGHTS = np.array([1, 10, 15, 0.3, 0.5, 0.1, 1.0])
_PRIOR_PLOTS = 10  # how many plots' worth of trust a stem's IDF gets against what its own plots show
_NAMING_TEXTS = 600  # enough to meet a spelling of nearly every stem


@dataclass
class SearchModel:
    """`conf/model/search.yaml` explains the settings."""

    encoder: Location
    vocabulary: Count
    width: Count
    penalty: Amount

    def fit(self, problem: SearchProblem, run: Run) -> SearchPredictor:
        films, plots = list(problem.texts.derive(STEMS)), STEMS.compute(problem.plots)
        others = STEMS.compute(problem.other_plots)
        spellings = self._vocabulary(problem, films + plots + others)
        terms = np.array(list(spellings), np.uint32)
        in_films, in_plots = (_documents_with(terms, rows) for rows in (films, plots + others))
        idf = np.log((1 + len(films)) / (1 + in_films))
        start = SentenceVectors(self.encoder, run.trainer.runtime).distilled(list(spellings.values()), self.width)
        start *= 0.5 * np.sqrt((idf + 0.5) * 0.01 / (0.01 + in_plots / len(plots + others)))[:, None]
        telling, rarity = _telling(terms, films, plots), ((idf + 1) ** 0.8).astype(np.float32)
        # The training plots are of the same kind as the queries, and the others fill in for rare words.
        asked = ((_documents_with(terms, plots) / len(plots) + in_plots / len(plots + others)) / 2).astype(np.float32)
        collection, queries = list(problem.collection.derive(STEMS)), STEMS.compute([q for q, _ in problem.queries])

        def assembled(vectors: np.ndarray) -> SearchPredictor:
            table = WordVectors.quantised(terms, vectors)
            return SearchPredictor(
                table, rarity, table, np.zeros((3, self.width), np.float32), telling, asked, _STARTING_WEIGHTS
            )

        def validate(vectors: np.ndarray) -> dict[str, float]:
            """By the embeddings alone."""
            model = assembled(vectors)
            works, wanted = (np.stack(list(map(model.mean_vector, rows))) for rows in (collection, queries))
            works = unit_length(works - works.mean(0))
            return problem.validate(list(np.argsort(-(wanted - wanted.mean(0)) @ works.T, 1)))

        films_ids, plot_ids, other_ids = ([_ids(terms, row) for row in rows] for rows in (films, plots, others))
        key = fingerprint(problem.texts.digests, problem.plots, problem.other_plots)
        pairs = Pairs(films_ids, plot_ids, [ids for ids in other_ids if len(ids) > 5], key)
        model = assembled(tuned(start, pairs, validate, run))
        self._fit_plot_vectors(model, films, plots)
        described = model.describe(collection)
        model.weights = _fit_weights(
            Ranker(model, index_arrays(described, model), described.__getitem__), problem.queries
        )
        return model

    def _vocabulary(self, problem: SearchProblem, rows: list[Row]) -> dict[int, str]:
        """The commonest stems in order of hash, each with its commonest spelling."""
        stems, documents = np.unique(np.concatenate([row["stems"] for row in rows]), return_counts=True)
        spelt: Counter[tuple[int, bytes]] = Counter()
        texts = [problem.texts.document(i).text for i in range(min(len(problem.texts), _NAMING_TEXTS))]
        for text in [*texts, " ".join(problem.plots + problem.other_plots)]:
            words = RunningWords.of(text)
            spelt.update(
                dict(zip(zip(words.stems.tolist(), words.distinct, strict=True), words.counts.tolist(), strict=True))
            )
        spelling = {stem: word.decode() for (stem, word), _ in reversed(spelt.most_common())}
        ranked = [stem for stem in stems[np.argsort(-documents, kind="stable")].tolist() if stem in spelling]
        return {stem: spelling[stem] for stem in sorted(ranked[: self.vocabulary])}

    def _fit_plot_vectors(self, model: SearchPredictor, films: list[Row], plots: list[Row]) -> None:
        model.centres[:2] = [np.mean(list(map(model.mean_vector, rows)), 0) for rows in (plots, films)]
        columns, values = zip(*map(model.tfidf, films), strict=True)
        parts = (np.concatenate(values, dtype=np.float32), np.concatenate(columns), np.cumsum([0, *map(len, columns)]))
        features = sparse.csr_matrix(parts, (len(films), len(model.rarity)))
        dual, _ = solve_ridge(features, np.stack(list(map(model.query_vector, plots))), self.penalty)
        model.to_plot, model.centres[2] = WordVectors.quantised(model.vectors.terms, features.T @ dual), dual.sum(0)


def _ids(terms: np.ndarray, row: Row) -> np.ndarray:
    places, known = look_up(terms, row["stems"][row["sequence"]])
    return places[known]


def _documents_with(terms: np.ndarray, rows: list[Row]) -> np.ndarray:
    places, known = look_up(terms, np.concatenate([row["stems"] for row in rows]))
    return np.bincount(places[known], minlength=len(terms))


def _telling(terms: np.ndarray, films: list[Row], plots: list[Row]) -> np.ndarray:
    """A plot's "murder" is nearly always said in its film, and its "young" or "must" no more than in any other."""
    index = postings(films)
    shape = (len(films), len(index["terms"]))
    counts = sparse.csc_matrix((index["values"], index["works"], index["ends"]), shape).tocsr()
    mean, square = (np.asarray(matrix.mean(0)).ravel() for matrix in (counts, counts.power(2)))
    own, times = np.zeros(len(mean)), np.zeros(len(mean))
    for film, plot in enumerate(plots):
        places, known = look_up(index["terms"], plot["stems"])
        own[places[known]] += counts[film].toarray()[0, places[known]]
        times[places[known]] += 1
    lift = (own / np.maximum(times, 1) - mean) / (square - mean**2 + 0.3)
    idf = np.log1p(len(films) / np.diff(index["ends"])) ** 0.7
    ratio = lift / idf * (times @ idf) / max(times @ lift, 1e-9)
    telling = ((times * ratio + _PRIOR_PLOTS) / (times + _PRIOR_PLOTS)).clip(0.1, 3)
    places, known = look_up(index["terms"], terms)
    return np.where(known, telling[places], 1).astype(np.float32)


def _fit_weights(ranker: Ranker, queries: list[tuple[str, int]]) -> np.ndarray:
    """Softmax regression over each query's candidates, held near the starting weights where queries are few."""
    rankings = ((ranker.rank(query, 40), work) for query, work in queries)
    cases = [(r.signals * _STARTING_WEIGHTS, r.works == work) for r, work in rankings if work in r.works]

    def loss(factors: np.ndarray) -> float:
        surprise = sum(-special.log_softmax(signals @ factors)[right][0] for signals, right in cases)
        return surprise + 5 * np.square(factors - factors[0]).sum()

    factors = optimize.minimize(
        loss, np.full(len(_STARTING_WEIGHTS), 0.2), bounds=[(0.01, 10)] * len(_STARTING_WEIGHTS)
    ).x
    return factors * _STARTING_WEIGHTS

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

_INITIAL_WEIGHTS = np.array([1, 10, 15, 0.3, 0.5, 0.1, 1.0])
_PRIOR_PLOTS = 10  # pseudo-counts that shrink a stem's boost towards 1
_NAMING_TEXTS = 600  # enough to meet a spelling of nearly every stem


@dataclass
class SearchModel:
    """`conf/model/search.yaml` explains the settings."""

    encoder: Location
    vocabulary: Count
    width: Count
    penalty: Amount

    def fit(self, problem: SearchProblem, run: Run) -> SearchPredictor:
        films = list(problem.texts.derive(STEMS))
        plots = STEMS.compute(problem.plots)
        others = STEMS.compute(problem.other_plots)
        spellings = self._vocabulary(problem, films + plots + others)
        terms = np.array(list(spellings), np.uint32)
        idf = np.log((1 + len(films)) / (1 + _document_frequency(terms, films)))
        plot_df = _document_frequency(terms, plots + others) / len(plots + others)
        initial = SentenceVectors(self.encoder, run.trainer.runtime).distilled(list(spellings.values()), self.width)
        # Smooth inverse frequency, a / (a + df), and IDF shorten the vectors of common words.
        initial *= 0.5 * np.sqrt((idf + 0.5) * 0.01 / (0.01 + plot_df))[:, None]
        term_boost = _term_boost(terms, films, plots)
        # The training plots are of the same kind as the queries, and the others fill in for rare words.
        query_df = (_document_frequency(terms, plots) / len(plots) + plot_df) / 2
        collection = list(problem.collection.derive(STEMS))
        queries = STEMS.compute([q for q, _ in problem.queries])

        def assembled(vectors: np.ndarray) -> SearchPredictor:
            table = WordVectors.quantised(terms, vectors)
            return SearchPredictor(
                vectors=table,
                idf=((idf + 1) ** 0.8).astype(np.float32),
                to_plot=table,  # this, the centres and the weights are fitted last
                centres=np.zeros((3, self.width), np.float32),
                term_boost=term_boost,
                query_df=query_df.astype(np.float32),
                weights=_INITIAL_WEIGHTS,
            )

        def validate(vectors: np.ndarray) -> dict[str, float]:
            """By the embeddings alone."""
            model = assembled(vectors)
            works = np.stack([model.mean_vector(row) for row in collection])
            wanted = np.stack([model.mean_vector(row) for row in queries])
            works = unit_length(works - works.mean(0))
            return problem.validate(list(np.argsort(-(wanted - wanted.mean(0)) @ works.T, 1)))

        pairs = Pairs(
            films=_term_ids(terms, films),
            plots=_term_ids(terms, plots),
            other_plots=[ids for ids in _term_ids(terms, others) if len(ids) > 5],
            fingerprint=fingerprint(problem.texts.digests, problem.plots, problem.other_plots),
        )
        model = assembled(tuned(initial, pairs, validate, run))
        self._fit_plot_vectors(model, films, plots)
        described = model.describe(collection)
        ranker = Ranker(model, index_arrays(described, model), described.__getitem__)
        model.weights = _fit_weights(ranker, problem.queries)
        return model

    def _vocabulary(self, problem: SearchProblem, rows: list[Row]) -> dict[int, str]:
        """The commonest stems in order of hash, each with its commonest spelling."""
        stems, df = np.unique(np.concatenate([row["stems"] for row in rows]), return_counts=True)
        spelt: Counter[tuple[int, bytes]] = Counter()
        texts = [problem.texts.document(i).text for i in range(min(len(problem.texts), _NAMING_TEXTS))]
        for text in [*texts, " ".join(problem.plots + problem.other_plots)]:
            words = RunningWords.of(text)
            for stem, word, count in zip(words.stems.tolist(), words.distinct, words.counts.tolist(), strict=True):
                spelt[stem, word] += count
        spelling = {stem: word.decode() for (stem, word), _ in reversed(spelt.most_common())}
        ranked = [stem for stem in stems[np.argsort(-df, kind="stable")].tolist() if stem in spelling]
        return {stem: spelling[stem] for stem in sorted(ranked[: self.vocabulary])}

    def _fit_plot_vectors(self, model: SearchPredictor, films: list[Row], plots: list[Row]) -> None:
        """Ridge regression from a film's TF-IDF vector to its plot's embedding."""
        model.centres[0] = np.mean([model.mean_vector(row) for row in plots], 0)
        model.centres[1] = np.mean([model.mean_vector(row) for row in films], 0)
        columns, values = zip(*map(model.tfidf, films), strict=True)
        parts = (np.concatenate(values, dtype=np.float32), np.concatenate(columns), np.cumsum([0, *map(len, columns)]))
        features = sparse.csr_matrix(parts, (len(films), len(model.idf)))
        dual, _ = solve_ridge(features, np.stack(list(map(model.query_vector, plots))), self.penalty)
        model.to_plot = WordVectors.quantised(model.vectors.terms, features.T @ dual)
        model.centres[2] = dual.sum(0)


def _term_ids(terms: np.ndarray, rows: list[Row]) -> list[np.ndarray]:
    found = (look_up(terms, row["stems"][row["sequence"]]) for row in rows)
    return [places[known] for places, known in found]


def _document_frequency(terms: np.ndarray, rows: list[Row]) -> np.ndarray:
    places, known = look_up(terms, np.concatenate([row["stems"] for row in rows]))
    return np.bincount(places[known], minlength=len(terms))


def _term_boost(terms: np.ndarray, films: list[Row], plots: list[Row]) -> np.ndarray:
    """How well each stem in a plot points to the plot's film, relative to its IDF.

    A plot's "murder" is nearly always said in its film, and its "young" or "must" no more than in any other.
    With tf as BM25 saturates it, and n the number of plots that have the stem:

        lift  = (mean tf in the films of those plots - mean tf in all films) / (variance of tf + 0.3)
        ratio = lift / idf, scaled so that sum(n * lift) = sum(n * idf)
        boost = (n * ratio + prior) / (n + prior), clipped to 0.1 .. 3
    """
    index = postings(films)
    shape = (len(films), len(index["terms"]))
    tf = sparse.csc_matrix((index["values"], index["works"], index["ends"]), shape).tocsr()
    mean = np.asarray(tf.mean(0)).ravel()
    variance = np.asarray(tf.power(2).mean(0)).ravel() - mean**2
    own_tf = np.zeros(len(mean))
    n_plots = np.zeros(len(mean))
    for film, plot in enumerate(plots):
        places, known = look_up(index["terms"], plot["stems"])
        own_tf[places[known]] += tf[film].toarray()[0, places[known]]
        n_plots[places[known]] += 1
    lift = (own_tf / np.maximum(n_plots, 1) - mean) / (variance + 0.3)
    idf = np.log1p(len(films) / np.diff(index["ends"])) ** 0.7
    ratio = lift / idf * (n_plots @ idf) / max(n_plots @ lift, 1e-9)
    boost = ((n_plots * ratio + _PRIOR_PLOTS) / (n_plots + _PRIOR_PLOTS)).clip(0.1, 3)
    places, known = look_up(index["terms"], terms)
    return np.where(known, boost[places], 1).astype(np.float32)


def _fit_weights(ranker: Ranker, queries: list[tuple[str, int]]) -> np.ndarray:
    """Softmax regression over each query's candidates, for factors on the initial weights.

    loss = cross-entropy + 5 * sum((factors - factors[0]) ** 2), so that few queries leave the proportions as they are.
    """
    examples = []
    for query, work in queries:
        ranked = ranker.rank(query, 40)
        if work in ranked.works:
            examples.append((ranked.signals * _INITIAL_WEIGHTS, ranked.works == work))

    def loss(factors: np.ndarray) -> float:
        cross_entropy = sum(-special.log_softmax(signals @ factors)[target][0] for signals, target in examples)
        return cross_entropy + 5 * np.square(factors - factors[0]).sum()

    n_signals = len(_INITIAL_WEIGHTS)
    fitted = optimize.minimize(loss, np.full(n_signals, 0.2), bounds=[(0.01, 10)] * n_signals)
    return fitted.x * _INITIAL_WEIGHTS

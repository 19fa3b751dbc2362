"""The task of ranking works by likeness. Two works are alike as far as people gave them the same tags."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data.described import DescribedCorpus
from ..errors import TalkiesError
from ..models.protocols import Run
from ..models.similarity.model import tag_vectors
from ..models.similarity.protocols import SimilarityProblem, Works
from ..models.similarity.spaces import weighted_mean
from .result import Result, Task
from .scoring import Columns

_DEPTH = 10
_SUBROSA = ("lemmas", "stop_words", "grammar", "style", "sentiment", "tempo")


def ndcg(scores: np.ndarray, relevance: np.ndarray) -> np.ndarray:
    """For each work against the others, with the relevance as the gain. Both are [works, works]."""
    others = ~np.eye(len(scores), dtype=bool)
    scores, relevance = (matrix[others].reshape(len(matrix), -1) for matrix in (scores, relevance))
    gains = np.take_along_axis(relevance, np.argsort(-scores, 1, kind="stable")[:, :_DEPTH], 1)
    discounts = 1 / np.log2(np.arange(gains.shape[1]) + 2)
    return gains @ discounts / np.maximum(-np.sort(-relevance, 1)[:, :_DEPTH] @ discounts, 1e-12)


def _relevance(tags: list[list[str]], rows: np.ndarray, idf_rows: np.ndarray) -> np.ndarray:
    """[rows, rows]: the cosines of their tags, weighted by IDF over `idf_rows`, which are sorted and include them."""
    tagged = [row for row in idf_rows if tags[row]]
    vectors = tag_vectors([tags[row] for row in tagged])[np.searchsorted(tagged, rows)]
    return vectors @ vectors.T


@dataclass
class SimilarityTask(Task):
    name = "similarity"
    problem = "SimilarityProblem"

    def run(self, data: DescribedCorpus, model: Any, run: Run) -> Result:
        corpus = data.corpus
        train = data.rows["train"]
        rows = {side: data.having("tags", side) for side in ("val", "test")}
        relevance = {
            # The weights are tuned on this, so the tags of test works must not count towards its IDF.
            "val": _relevance(data.tags, rows["val"], np.union1d(train, rows["val"])),
            "test": _relevance(data.tags, rows["test"], np.arange(len(data.tags))),
        }
        works = {
            side: Works(corpus.texts.select(some), [corpus.entries[row].labels for row in some])
            for side, some in rows.items()
        }

        def table(side: str, scores: np.ndarray) -> Columns:
            ids = np.array([corpus.entries[row].id for row in rows[side]], object)
            return {"id": ids, "ndcg": ndcg(scores, relevance[side])}

        def validate(scores: np.ndarray) -> dict[str, float]:
            return self.validated(self.scoring.measure(table("val", scores)))

        texts = corpus.texts.select(train)
        tags, plots = [data.tags[row] for row in train], [data.plots[row] for row in train]
        predictor, views = model.fit(SimilarityProblem(texts, tags, plots, works["val"], validate), run)
        if not run.inherited.isdisjoint(works["test"].texts.digests):
            raise TalkiesError("A model that a view builds on learnt from test works.")
        cosines = {side: {v.name: works[side].cosines(v, predictor.statistics[v.name]) for v in views} for side in rows}

        def mixed(side: str, weights: dict[str, float]) -> Columns:
            return table(side, weighted_mean((weight, *cosines[side][name]) for name, weight in weights.items()))

        others = {"random": table("test", np.random.default_rng(0).random(relevance["test"].shape))}
        others["fast views, weighted"] = mixed("test", predictor.fast_weights)
        if cosines["test"].keys() >= set(_SUBROSA):
            others["SubRosa's six, alike"] = mixed("test", dict.fromkeys(_SUBROSA, 1.0))
        others |= {f"view: {view.name}": mixed("test", {view.name: 1.0}) for view in views}
        others["weighted, with the given labels at 0.3"] = mixed("test", predictor.weights | {"labels": 0.3})
        sizes = {"source": corpus.source, "train": len(train), **{side: len(some) for side, some in rows.items()}}
        sides = {side: mixed(side, predictor.weights) for side in rows}
        return Result(sides, others, sizes, predictor, sorted(texts.digests))

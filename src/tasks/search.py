"""The task of finding a work among all the others from its plot. Plots are never indexed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data.described import DescribedCorpus
from ..models.protocols import Run
from ..models.search.model import SearchProblem
from ..models.search.predictor import SIGNALS, STEMS, SearchPredictor
from ..models.search.ranking import Ranker, bm25, index_arrays, postings, top
from ..progress import progress
from .result import Result, Task
from .scoring import Columns, as_columns

_DEPTH = 10


def _table(data: DescribedCorpus, works: np.ndarray, rankings: Iterable[np.ndarray]) -> Columns:
    rows = []
    for work, ranking in zip(works, rankings, strict=True):
        rank = next((place for place, found in enumerate(ranking[:_DEPTH], 1) if found == work), np.inf)
        rows.append(
            {"id": data.corpus.entries[work].id, "mrr": 1 / rank, "first": rank == 1, "top_ten": rank <= _DEPTH}
        )
    return as_columns(rows)


@dataclass
class SearchTask(Task):
    name = "search"
    problem = "SearchProblem"

    def run(self, data: DescribedCorpus, model: Any, run: Run) -> Result:
        train, val, texts = data.having("plots", "train"), data.having("plots", "val"), data.corpus.texts

        def validate(rankings: Sequence[np.ndarray]) -> dict[str, float]:
            return self.validated(self.scoring.measure(_table(data, val, rankings)))

        plots, queries = [data.plots[row] for row in train], [(data.plots[row], int(row)) for row in val]
        predictor = model.fit(
            SearchProblem(texts.select(train), plots, data.other_plots, texts, queries, validate), run
        )
        learnt_from = texts.select(train).digests
        result = self.score(data, predictor, set(learnt_from))
        run.notes["chosen"] = dict(zip(SIGNALS, predictor.weights.tolist(), strict=True))
        result.data["train"], result.predictor, result.learnt_from = len(train), predictor, sorted(learnt_from)
        return result

    def score(self, data: DescribedCorpus, predictor: SearchPredictor, learnt_from: set[str]) -> Result:
        rows, unseen = (
            list(data.corpus.texts.derive(predictor.step)),
            ~np.isin(data.corpus.texts.digests, list(learnt_from)),
        )
        ranker, usual = (
            Ranker(predictor, index_arrays(rows, predictor), rows.__getitem__),
            postings(rows, k1=1.5, b=0.75, longest=np.inf),
        )
        val, test = (works[unseen[works]] for works in (data.having("plots", side) for side in ("val", "test")))

        def ours(works: np.ndarray, allowed: np.ndarray | None = None) -> Columns:
            asked = progress(works, "Searching", unit="query", leave=False)
            return _table(data, works, (ranker.rank(data.plots[work], _DEPTH, allowed).works for work in asked))

        queries, random = STEMS.compute([data.plots[work] for work in test]), np.random.default_rng(0)
        plain = [bm25(usual, len(rows), q["stems"], 1, np.ones(len(q["stems"])))[0] for q in queries]
        first = [ranker.first_pass(query)[0] for query in queries]
        others = {
            "random": (random.permutation(len(rows)) for _ in test),
            "BM25, usual settings": (top(scores, _DEPTH) for scores in plain),
            **{f"signal: {name}": [top(f[:, i], _DEPTH) for f in first] for i, name in enumerate(SIGNALS[:3])},
        }
        baselines = {name: _table(data, test, rankings) for name, rankings in others.items()}
        if not unseen.all():  # the model might merely tell the works that it learnt from apart from the rest
            among = f"among the {unseen.sum()} works not learnt from"
            baselines[f"BM25, {among}"] = _table(data, test, (top(np.where(unseen, s, -1), _DEPTH) for s in plain))
            baselines[f"this model, {among}"] = ours(test, unseen)
        sizes = {"source": data.corpus.source, "val": len(val), "test": len(test)}
        return Result({"val": ours(val), "test": ours(test)}, baselines, sizes)

"""The task of finding a work among all the others from its plot. Plots are never indexed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data.described import DescribedCorpus
from ..data.texts import Row
from ..errors import TalkiesError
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
        train = data.having("plots", "train")
        val = data.having("plots", "val")
        texts = data.corpus.texts
        # Test works stay out of what validation searches: even as wrong answers they would sway the tuning.
        searched = np.union1d(data.rows["train"], data.rows["val"])
        collection = texts.select(searched)
        queries = [(data.plots[row], int(searched.searchsorted(row))) for row in val]

        def val_table(rankings: Iterable[np.ndarray]) -> Columns:
            return _table(data, val, (searched[ranking] for ranking in rankings))

        def validate(rankings: Sequence[np.ndarray]) -> dict[str, float]:
            return self.validated(self.scoring.measure(val_table(rankings)))

        plots = [data.plots[row] for row in train]
        problem = SearchProblem(texts.select(train), plots, data.other_plots, collection, queries, validate)
        predictor = model.fit(problem, run)
        run.notes["chosen"] = dict(zip(SIGNALS, predictor.weights.tolist(), strict=True))

        learnt_from = texts.select(train).digests
        result = self.score(data, predictor, set(learnt_from))
        ranker = _ranker(predictor, list(collection.derive(predictor.step)))
        result.sides["val"] = val_table(_rankings(ranker, [query for query, _ in queries]))
        result.data |= {"train": len(train), "val": len(val)}
        result.predictor = predictor
        result.learnt_from = sorted(learnt_from)
        return result

    def score(self, data: DescribedCorpus, predictor: SearchPredictor, learnt_from: set[str]) -> Result:
        unseen = ~np.isin(data.corpus.texts.digests, list(learnt_from))
        test = data.having("plots", "test")
        test = test[unseen[test]]
        if not len(test):
            raise TalkiesError("The model learnt from every test work.")
        rows = list(data.corpus.texts.derive(predictor.step))
        ranker = _ranker(predictor, rows)
        plots = [data.plots[work] for work in test]

        queries = STEMS.compute(plots)
        random = np.random.default_rng(0)
        usual = postings(rows, k1=1.5, b=0.75, longest=np.inf)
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
            baselines[f"this model, {among}"] = _table(data, test, _rankings(ranker, plots, unseen))
        sizes = {"source": data.corpus.source, "test": len(test)}
        return Result({"test": _table(data, test, _rankings(ranker, plots))}, baselines, sizes)


def _ranker(predictor: SearchPredictor, rows: list[Row]) -> Ranker:
    return Ranker(predictor, index_arrays(rows, predictor), rows.__getitem__)


def _rankings(ranker: Ranker, plots: list[str], allowed: np.ndarray | None = None) -> Iterator[np.ndarray]:
    for plot in progress(plots, "Searching", unit="query", leave=False):
        yield ranker.rank(plot, _DEPTH, allowed).works

"""The task of cutting a text into segments, from its words alone."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data.segmented import SegmentedCorpus, Truth
from ..data.splits import rows_by_side
from ..errors import TalkiesError, check_choice
from ..models.protocols import Run
from ..models.segments.protocols import Gaps, SegmentPredictor, SegmentProblem
from .result import Result, Task
from .scoring import Columns, as_columns, goodness, take
from .segment_metrics import equal_spacing, measure

log = logging.getLogger(__name__)


@dataclass
class SegmentTask(Task):
    """`conf/task/segments.yaml` explains the settings."""

    count_given: str
    tolerance: int
    oracle: bool
    name = "segments"
    problem = "SegmentProblem"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("task.count_given", self.count_given, ["books", "always", "never"])

    def run(self, data: SegmentedCorpus, model: Any, run: Run) -> Result:
        if data.resplit:
            log.warning("Every document is marked test, which leaves none to fit to. They are split anew, by a hash.")
            data = data.resplit()
        rows = rows_by_side(data.splits, needed=["val", "test"])
        held_back = [data.truths[row] for row in rows["val"]]

        def validate(answers: Sequence[Gaps], counted: bool | None) -> dict[str, float]:
            pairs = list(zip(held_back, answers, strict=True))
            pairs = [pair for pair in pairs if counted == self._is_counted(pair[0])] or pairs
            table = self._table((truth, self._answer(truth, gaps, counted)) for truth, gaps in pairs)
            # Each source counts alike, or a mix with many films would be tuned for them alone.
            each = {source: self.scoring.measure(part) for source, part in _by_source(table).items()}
            names = dict.fromkeys([self.metric, "pk", "f1"])
            means = {name: float(np.mean([scores[name] for scores in each.values()])) for name in names}
            apart = {f"{source} {name}": scores[name] for source, scores in each.items() for name in ("pk", "f1")}
            return self.validated(means | apart if len(each) > 1 else means)

        train, val = (data.texts.select(rows[side]) for side in ("train", "val"))
        problem = SegmentProblem(train, [data.truths[row] for row in rows["train"]], val, validate, data.novels)
        predictor = model.fit(problem, run)
        result = self.score(data, predictor, run.inherited)
        answers = zip(held_back, predictor.gaps(val), strict=True)
        result.sides["val"] = self._table((truth, self._answer(truth, gaps)) for truth, gaps in answers)
        result.remarks |= self._each_source(result.sides["val"], "Validation")
        result.data |= {"train": len(train), "val": len(val)}
        result.predictor = predictor
        result.learnt_from = sorted({*train.digests, *val.digests, *run.inherited})  # TextTiling fits to val alone
        return result

    def score(self, data: SegmentedCorpus, predictor: SegmentPredictor, learnt_from: set[str]) -> Result:
        rows = rows_by_side(data.splits, needed=["test"])["test"]
        if (seen := np.isin(data.texts.select(rows).digests, list(learnt_from))).any():
            if seen.all():
                raise TalkiesError("The model learnt from every test document.")
            log.warning("%d test documents are not scored: the model learnt from them.", seen.sum())
        truths, texts = [data.truths[row] for row in rows[~seen]], data.texts.select(rows[~seen])
        test = self._table((t, self._answer(t, gaps)) for t, gaps in zip(truths, predictor.gaps(texts), strict=True))
        baselines = {
            "no boundaries": self._table((t, t.boundaries[:0]) for t in truths),
            "equal spacing, true count": self._table(
                (t, equal_spacing(t.n_units, len(t.boundaries) + 1)) for t in truths
            ),
        }
        if self.oracle:
            if not hasattr(predictor, "alternatives"):
                raise TalkiesError("task.oracle needs model=tiling.")
            choices = zip(truths, predictor.alternatives(texts), strict=True)
            baselines["oracle: each test document's best w and k"] = self._table(
                (t, self._best(t, c)) for t, c in choices
            )
        sizes = {"source": data.source, "test": len(truths)}
        return Result({"test": test}, baselines, sizes, remarks=self._each_source(test, "Test"))

    def _each_source(self, table: Columns, side: str) -> dict[str, dict[str, float]]:
        sources = _by_source(table)
        return {f"{side}, {name}": self.scoring.measure(part) for name, part in sources.items() if len(sources) > 1}

    def _is_counted(self, truth: Truth) -> bool:
        return self.count_given == "always" or (self.count_given == "books" and truth.is_book)

    def _answer(self, truth: Truth, gaps: Gaps, counted: bool | None = None) -> np.ndarray:
        counted = self._is_counted(truth) if counted is None else counted
        return gaps.boundaries(len(truth.boundaries) + 1 if counted else None)

    def _best(self, truth: Truth, choices: Sequence[Gaps]) -> np.ndarray:
        def worth(found: np.ndarray) -> float:
            return goodness(self.metric, measure(truth.n_units, truth.boundaries, found, self.tolerance)[self.metric])

        return max((self._answer(truth, gaps) for gaps in choices), key=worth)

    def _table(self, answers: Iterable[tuple[Truth, np.ndarray]]) -> Columns:
        return as_columns(
            [
                {"id": truth.id, "source": truth.source}
                | measure(truth.n_units, truth.boundaries, found, self.tolerance)
                | {"boundaries": "|".join(map(str, found.tolist()))}
                for truth, found in answers
            ]
        )


def _by_source(table: Columns) -> dict[str, Columns]:
    return {name: take(table, table["source"] == name) for name in dict.fromkeys(table["source"])}

"""The task of rating how hard a text is to read."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data.fingerprints import text_digest
from ..data.rated import RatedCorpus
from ..data.splits import rows_by_side
from ..errors import TalkiesError
from ..models.level.grader import Grader
from ..models.level.protocols import RatingProblem
from ..models.protocols import Run
from ..progress import progress
from .result import Result, Task
from .scoring import Columns, finite


def _table(data: RatedCorpus, rows: np.ndarray, predicted: np.ndarray) -> Columns:
    return {"id": np.array(data.ids, object)[rows], "true": data.difficulty[rows], "predicted": finite(predicted)}


@dataclass
class LevelTask(Task):
    name = "level"
    problem = "RatingProblem"

    def run(self, data: RatedCorpus, model: Any, run: Run) -> Result:
        rows = rows_by_side(data.splits)
        train = [data.texts[row] for row in rows["train"]]
        val = [data.texts[row] for row in rows["val"]]

        def validate(predicted: np.ndarray) -> dict[str, float]:
            return self.validated(self.scoring.measure(_table(data, rows["val"], predicted)))

        problem = RatingProblem(train, data.difficulty[rows["train"]], data.versions["train"], val, validate)
        rater = model.fit(problem, run)
        ratings = rater.rate(val)
        grader = Grader.fitted(rater, ratings, data.works)
        result = self.score(data, grader, run.inherited)
        result.sides["val"] = _table(data, rows["val"], ratings)
        result.data |= {"train": len(train), "val": len(val)}
        result.remarks["Cuts between levels"] = grader.cuts
        result.predictor, result.learnt_from = grader, sorted({*map(text_digest, train), *run.inherited})
        return result

    def score(self, data: RatedCorpus, predictor: Grader, learnt_from: set[str]) -> Result:
        sides = rows_by_side(data.splits, needed=["test"])
        rows = np.array([row for row in sides["test"] if text_digest(data.texts[row]) not in learnt_from])
        if not len(rows):
            raise TalkiesError("The model learnt from every test excerpt.")
        test = _table(data, rows, predictor.rater.rate([data.texts[row] for row in rows]))
        name, known = ("the training mean", sides["train"]) if len(sides["train"]) else ("the test mean", rows)
        mean = _table(data, rows, np.full(len(rows), data.difficulty[known].mean()))
        result = Result({"test": test}, {name: mean}, {"source": data.source, "test": len(rows)})
        if articles := data.versions["test"]:
            rated = [list(map(predictor.difficulty, versions)) for versions in progress(articles, "Articles")]
            in_order = float((np.diff(rated) > 0).all(1).mean())
            result.remarks[f"Share of {len(rated)} test articles with their three versions in order"] = in_order
        return result

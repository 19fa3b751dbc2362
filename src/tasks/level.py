"""The task of rating how hard a text is to read."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data.fingerprints import text_digest
from ..data.rated import RatedCorpus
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
        train, val = ([data.texts[row] for row in data.rows[side]] for side in ("train", "val"))

        def validate(predicted: np.ndarray) -> dict[str, float]:
            return self.validated(self.scoring.measure(_table(data, data.rows["val"], predicted)))

        rater = model.fit(
            RatingProblem(train, data.difficulty[data.rows["train"]], data.versions["train"], val, validate), run
        )
        grader = Grader.fitted(rater, ratings := rater.rate(val), data.works)
        result = self.score(data, grader, run.inherited)
        result.sides["val"] = _table(data, data.rows["val"], ratings)
        result.data |= {"train": len(train), "val": len(val)}
        result.remarks["Cuts between levels"] = grader.cuts
        result.predictor, result.learnt_from = grader, sorted({*map(text_digest, train), *run.inherited})
        return result

    def score(self, data: RatedCorpus, predictor: Grader, learnt_from: set[str]) -> Result:
        if not len(
            rows := np.array([row for row in data.rows["test"] if text_digest(data.texts[row]) not in learnt_from])
        ):
            raise TalkiesError("The model learnt from every test excerpt.")
        test = _table(data, rows, predictor.rater.rate([data.texts[row] for row in rows]))
        mean = _table(data, rows, np.full(len(rows), data.difficulty[data.rows["train"]].mean()))
        result = Result({"test": test}, {"the training mean": mean}, {"source": data.source, "test": len(rows)})
        if articles := data.versions["test"]:
            rated = [list(map(predictor.difficulty, versions)) for versions in progress(articles, "Articles")]
            in_order = float((np.diff(rated) > 0).all(1).mean())
            result.remarks[f"Share of {len(rated)} test articles with their three versions in order"] = in_order
        return result

"""What every task but labelling has in common, and what it hands back to the harness."""

from dataclasses import dataclass, field
from typing import Any, ClassVar

from ..errors import TalkiesError, check_choice
from ..models.protocols import Exportable, Run
from .scoring import Columns, Scoring, goodness, scoring_of


@dataclass
class Result:
    sides: dict[str, Columns]  # test, and val if there is one
    baselines: dict[str, Columns]  # the same test items, answered in other ways; the trivial ones first
    data: dict[str, Any]  # the source, and the size of each side
    predictor: Exportable | None = None
    learnt_from: list[str] = field(default_factory=list)  # digests of the texts
    remarks: dict[str, Any] = field(default_factory=dict)  # further figures, for metrics.json and the card


@dataclass
class Task:
    metric: str  # on validation: picks the best checkpoint and settings, and is what a sweep optimises
    bootstrap: int
    name: ClassVar[str]
    problem: ClassVar[str] = ""  # the class that its models' `fit` is given

    def __post_init__(self) -> None:
        check_choice("task.metric", self.metric, self.scoring.titles)

    @property
    def scoring(self) -> Scoring:
        return scoring_of(self.name)

    def validated(self, scores: dict[str, float]) -> dict[str, float]:
        """With the `score` that the loop maximises."""
        return {"score": goodness(self.metric, scores[self.metric]), **scores}

    def run(self, data: Any, model: Any, run: Run) -> Result:
        """Fit, and answer for validation and test."""
        raise NotImplementedError

    def score(self, data: Any, predictor: Any, learnt_from: set[str]) -> Result:
        """Answer for test with a model that is already fitted."""
        raise TalkiesError(f"score= does not apply to the task {self.name}.")

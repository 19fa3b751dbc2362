"""What every model is given and gives back, and the same for those that predict labels."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from ..data.cleaning import Cleaning
from ..data.texts import Texts
from ..errors import TalkiesError
from ..training.settings import Runtime as Runtime
from ..training.settings import TrainerSettings
from ..training.tracking import Tracker

if TYPE_CHECKING:
    from ..data.stored import StoredTexts


class Exportable(Protocol):
    """A fitted model. The harness scores the very object that an export holds."""

    kind: str  # its key in `kinds.py`

    def save(self, folder: Path) -> None: ...


class Predictor(Exportable, Protocol):
    """A fitted model that gives labels.

    It may also have `extra_labels`, whose columns follow the labels'; `decide(texts)`, to choose label sets by
    itself; and `telling_words(text, label, count)`, for explanations.
    """

    def predict(self, texts: Texts) -> np.ndarray:
        """Probabilities [texts, labels]."""


@dataclass(frozen=True)
class LabelProblem:
    labels: list[str]
    texts: "StoredTexts"
    truth: np.ndarray  # bool [texts, labels]
    extra_labels: list[str]  # such as sub-genres: more to learn from, which a model may ignore
    extra_truth: np.ndarray
    cleaning: Cleaning
    held_back: "StoredTexts | None"
    validate: Callable[[np.ndarray], dict[str, float]]  # scores probabilities for the validation texts

    @property
    def validation_texts(self) -> "StoredTexts":
        if self.held_back is None:
            raise TalkiesError(
                "This model needs a validation set, so it takes neither task.refit nor task.val_share=0."
            )
        return self.held_back


@dataclass(frozen=True)
class EarlierRun:
    kind: str
    folder: Path  # where its predictor was saved
    learnt_from: set[str]  # digests of texts
    labels: list[str] = field(default_factory=list)  # these three are for models that give labels
    cleaning: Cleaning = field(default_factory=Cleaning)
    calibration: tuple[float, float] = (1.0, 0.0)


@dataclass
class Run:
    folder: Path
    seed: int
    trainer: TrainerSettings
    opener: Callable[[str, str], EarlierRun]
    is_main: bool = True  # of the processes under `accelerate launch`
    checkpoint: Path | None = None  # take the weights from here, and do not train
    tracker: Tracker | None = None
    notes: dict[str, Any] = field(default_factory=dict)  # what the model adds to metrics.json
    inherited: set[str] = field(default_factory=set)  # texts that earlier runs learnt from

    def open_earlier(self, path: str, task: str = "labels") -> EarlierRun:
        """The one way to build on an earlier run or export. The task will not test on what that one learnt from."""
        earlier = self.opener(path, task)
        self.inherited.update(earlier.learnt_from)
        return earlier


class LabelModel(Protocol):
    """One that sets `cheap_to_fit`, and does not use validation, is cross-validated where validation is small."""

    def fit(self, problem: LabelProblem, run: Run) -> Predictor: ...

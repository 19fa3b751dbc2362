"""What a model that predicts labels is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from ..data.texts import Texts
from ..training.settings import TrainerSettings

if TYPE_CHECKING:
    from ..data.stored import StoredTexts


@dataclass(frozen=True)
class Runtime:
    """Where and how a neural model predicts. Other models have only one way."""

    device: str = "auto"
    backend: str = "auto"


class Predictor(Protocol):
    """A fitted model. The harness scores the very object that an export holds."""

    kind: str  # its key in `kinds.py`

    def predict(self, texts: Texts) -> np.ndarray:
        """Probabilities [texts, labels]."""

    def save(self, folder: Path) -> None: ...


@dataclass(frozen=True)
class LabelProblem:
    labels: list[str]
    texts: "StoredTexts"
    truth: np.ndarray  # bool [texts, labels]
    validation_texts: "StoredTexts"
    validate: Callable[[np.ndarray], dict[str, float]]  # scores probabilities for those texts


@dataclass(frozen=True)
class EarlierRun:
    labels: list[str]
    kind: str
    folder: Path  # where its predictor was saved


@dataclass
class Run:
    folder: Path
    seed: int
    trainer: TrainerSettings
    open_earlier: Callable[[str], EarlierRun]  # from the path of a run or of its export
    checkpoint: Path | None = None  # take the weights from here, and do not train
    notes: dict[str, Any] = field(default_factory=dict)  # what the model adds to metrics.json


class LabelModel(Protocol):
    def fit(self, problem: LabelProblem, run: Run) -> Predictor: ...

"""The trivial baseline: every text gets each label's prior in the training set."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..data.texts import Texts
from .problems.labels import LabelProblem
from .protocols import Run, Runtime


@dataclass
class PriorPredictor:
    priors: np.ndarray
    kind = "prior"
    light = True

    def predict(self, texts: Texts) -> np.ndarray:
        return np.tile(self.priors, (len(texts), 1))

    def save(self, folder: Path) -> None:
        np.save(folder / "shares.npy", self.priors)


def load(folder: Path, runtime: Runtime) -> PriorPredictor:
    return PriorPredictor(np.load(folder / "shares.npy"))


class LabelPrior:
    def fit(self, problem: LabelProblem, run: Run) -> PriorPredictor:
        return PriorPredictor(problem.truth.mean(0))

"""A weighted sum of earlier runs' logits, with the weights chosen on validation."""

import json
import shutil
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from ..data.texts import Texts
from ..errors import TalkiesError
from .calibration import logit, sigmoid
from .kinds import load_predictor
from .protocols import LabelProblem, Predictor, Run, Runtime
from .teaching import predictor_for

_SHARES = np.linspace(0, 1, 11)
_ROUNDS = 2


@dataclass
class BlendPredictor:
    members: list[Predictor]
    folders: list[Path]
    weights: list[float]
    n_labels: int
    kind = "blend"

    def logits(self, texts: Texts) -> np.ndarray:
        """[texts, labels, members]"""
        return np.stack([logit(member.predict(texts)[:, : self.n_labels]) for member in self.members], axis=-1)

    def predict(self, texts: Texts) -> np.ndarray:
        return sigmoid(self.logits(texts) @ self.weights)

    def save(self, folder: Path) -> None:
        for i, source in enumerate(self.folders):
            shutil.copytree(source, folder / str(i))
        kinds = [member.kind for member in self.members]
        (folder / "blend.json").write_text(
            json.dumps({"kinds": kinds, "weights": self.weights, "n_labels": self.n_labels})
        )


def load(folder: Path, runtime: Runtime) -> BlendPredictor:
    saved = json.loads((folder / "blend.json").read_text())
    folders = [folder / str(i) for i in range(len(saved["kinds"]))]
    members = [load_predictor(kind, member, runtime) for kind, member in zip(saved["kinds"], folders, strict=True)]
    return BlendPredictor(members, folders, saved["weights"], saved["n_labels"])


@dataclass
class Blend:
    runs: list[str]
    tunes_on_validation = True

    def fit(self, problem: LabelProblem, run: Run) -> BlendPredictor:
        if len(self.runs) < 2:
            raise TalkiesError("A blend needs two or more runs: 'model.runs=[RUN_A,RUN_B]'.")
        earlier = [run.open_earlier(path) for path in self.runs]
        members = [predictor_for(problem, member, run) for member in earlier]
        blend = BlendPredictor(members, [member.folder for member in earlier], [], len(problem.labels))
        # Calibrated logits share a scale, so that a weight means the same for every member.
        slopes = np.array([member.calibration[0] for member in earlier])
        logits = blend.logits(problem.validation_texts) * slopes
        shares = np.full(len(members), 1 / len(members))
        for _, alone in product(range(_ROUNDS), np.eye(len(members))):
            rest = np.maximum(shares * (1 - alone), 1e-9 * (1 - alone))
            tried = [shares, *(share * alone + (1 - share) * rest / rest.sum() for share in _SHARES)]
            shares = max(tried, key=lambda weights: problem.validate(sigmoid(logits @ weights))["score"])
        run.notes["blend_shares"] = shares.round(3).tolist()
        blend.weights = (shares * slopes).tolist()
        return blend

"""A weighted sum of earlier runs' ratings, with the weights chosen on validation."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...errors import TalkiesError
from ..kinds import load_predictor
from ..protocols import Run, Runtime
from .protocols import Rater, RatingProblem


@dataclass
class BlendRater:
    members: list[Rater]
    weights: list[float]
    offset: float
    kind = "blend_rater"

    def rate(self, texts: list[str]) -> np.ndarray:
        return self.offset + np.stack([member.rate(texts) for member in self.members], 1) @ self.weights

    def save(self, folder: Path) -> None:
        for i, member in enumerate(self.members):
            (folder / str(i)).mkdir()
            member.save(folder / str(i))
        saved = {"kinds": [member.kind for member in self.members], "weights": self.weights, "offset": self.offset}
        (folder / "blend.json").write_text(json.dumps(saved))


def load(folder: Path, runtime: Runtime) -> BlendRater:
    saved = json.loads((folder / "blend.json").read_text())
    members = [load_predictor(kind, folder / str(i), runtime) for i, kind in enumerate(saved["kinds"])]
    return BlendRater(members, saved["weights"], saved["offset"])


@dataclass
class Blend:
    runs: list[str]

    def fit(self, problem: RatingProblem, run: Run) -> BlendRater:
        from scipy.optimize import minimize

        if len(self.runs) < 2:
            raise TalkiesError("A blend needs two or more runs: 'model.runs=[RUN_A,RUN_B]'.")
        earlier = [run.open_earlier(path, "level") for path in self.runs]
        members = [load_predictor(e.kind, e.folder, run.trainer.runtime).rater for e in earlier]
        ratings = np.stack([member.rate(problem.held_back) for member in members], 1)
        start = [0, *[1 / len(members)] * len(members)]
        offset, *weights = minimize(lambda w: -problem.validate(w[0] + ratings @ w[1:])["score"], start).x.tolist()
        run.notes["chosen"] = {"weights": weights}
        return BlendRater(members, weights, offset)

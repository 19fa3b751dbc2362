"""Distillation: let an earlier run soften the training targets."""

import numpy as np

from ..errors import TalkiesError
from ..linear.calibration import rescaled
from .kinds import load_predictor
from .problems.labels import LabelProblem, Predictor
from .protocols import EarlierRun, Run


def predictor_for(problem: LabelProblem, earlier: EarlierRun, run: Run) -> Predictor:
    """An earlier run's predictor, if it answers this very problem."""
    for name, theirs, ours in (
        ("labels", earlier.labels, problem.labels),
        ("cleaning", earlier.cleaning, problem.cleaning),
    ):
        if theirs != ours:
            raise TalkiesError(f"{earlier.folder.parent} was trained with other {name}: {theirs}, not {ours}.")
    return load_predictor(earlier.kind, earlier.folder, run.trainer.runtime)


def soft_targets(problem: LabelProblem, run: Run, teacher: str | None, weight: float) -> np.ndarray:
    if not teacher:
        return problem.truth.astype(np.float32)
    if weight > 1:
        raise TalkiesError(f"model.teacher_weight is a share, from 0 to 1, not {weight:g}.")
    earlier = run.open_earlier(teacher)
    teacher_probs = predictor_for(problem, earlier, run).predict(problem.texts)[:, : len(problem.labels)]
    teacher_probs = rescaled(teacher_probs, *earlier.calibration)
    return ((1 - weight) * problem.truth + weight * teacher_probs).astype(np.float32)

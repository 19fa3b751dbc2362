"""From ratings of excerpts to the difficulty and the level of a whole work."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..data.corpora.levels import LEVELS
from ..data.document import Document
from ..features.excerpts import excerpts
from .blend import RatingBlend
from .kinds import is_light, load_predictor
from .problems.level import Rater
from .protocols import Runtime

_EXCERPT_WORDS = 175  # as in CLEAR
_MAX_EXCERPTS = 24
_MIN_WORKS = 10


def excerpts_of(text: str) -> list[str]:
    return excerpts(text, _EXCERPT_WORDS, _MAX_EXCERPTS)


def form_of(document: Document) -> str:
    return "dialogue" if document.start_ms else "prose"


@dataclass
class Grader:
    rater: Rater
    cuts: dict[str, list[float]]  # between the levels, for each form
    kind = "grader"

    @classmethod
    def fitted(cls, rater: Rater, ratings: np.ndarray, works: Sequence[Document]) -> "Grader":
        """The cuts put a third of the works of each form at each level; where works are few, of the excerpts."""
        grader = cls(rater, {})
        for form in ("prose", "dialogue"):
            some = [work for work in works if form_of(work) == form]
            values = [grader.difficulty(work.text) for work in some] if len(some) >= _MIN_WORKS else ratings
            grader.cuts[form] = np.quantile(values, [1 / 3, 2 / 3]).tolist()
        return grader

    def difficulty(self, text: str) -> float:
        """The mean over excerpts from all through the text."""
        some = excerpts_of(text)
        # An encoder is the better judge of one excerpt, but is swayed by the subject: it often misorders versions of
        # one article. So of a blend only the first member, which should be a kernel rater, reads longer texts.
        rater = self.rater.members[0] if isinstance(self.rater, RatingBlend) and len(some) > 1 else self.rater
        return float(rater.rate(some).mean())

    @property
    def light(self) -> bool:
        return is_light(self.rater)

    def grade(self, document: Document) -> tuple[float, str]:
        """Nobody has rated dialogue, and as prose it all looks easy. So its cuts are stretched onto those of prose."""
        low, high = self.cuts[form_of(document)]
        prose_low, prose_high = self.cuts["prose"]
        stretch = (prose_high - prose_low) / (high - low) if high > low else 1
        difficulty = round(prose_low + (self.difficulty(document.text) - low) * stretch, 4)
        return difficulty, LEVELS[int(np.searchsorted(self.cuts["prose"], difficulty))]

    def save(self, folder: Path) -> None:
        (folder / "levels.json").write_text(json.dumps({"rater": self.rater.kind, "cuts": self.cuts}, indent=2))
        self.rater.save(folder)


def load(folder: Path, runtime: Runtime) -> Grader:
    saved = json.loads((folder / "levels.json").read_text())
    return Grader(load_predictor(saved["rater"], folder, runtime), saved["cuts"])

"""From each unit's chance of starting a segment to the boundaries that are expected to score best."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from ..problems.segments import SegmentProblem
from .cuts import best_cuts, length_prior

_FILE = "decoders.json"
_TRIED = {"windows": (0.0, 0.5, 1.0, 2.0), "evenness": (0.02, 0.05, 0.2, 0.5, 1.0, 2.0)}


@dataclass(frozen=True)
class Decoder:
    """Everything is relative to what the model expects of the text at hand, so one setting suits films and books."""

    windows: float = 1.0  # weight of getting Pk's windows right, against that of hitting boundaries
    evenness: float = 0.05  # weight of the prior on segment length

    def decode(self, probs: np.ndarray, count: int | None) -> np.ndarray:
        """Without a count: as many boundaries as the probs add up to, and at least as many as are likely."""
        n, probs = len(probs), np.append(0, probs[1:]).astype(np.float64).clip(1e-9, 1 - 1e-6)
        count = min(count or max(round(probs.sum()), int((probs > 0.5).sum())) + 1, n)
        expected_f1 = (2 * np.cumsum(np.sort(probs)[::-1]) / (np.arange(1, n + 1) + probs.sum())).max()
        k = min(max(round(n / count / 2), 2), n)
        hazard = np.cumsum(-np.log1p(-probs)) * (count - 1) / probs.sum()
        # What is gained, up to each unit, by calling the windows that start there unbroken.
        unbroken = np.append(0, np.cumsum(2 * np.exp(hazard[: n - k] - hazard[k:]) - 1)) / k

        def value(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
            inside = unbroken[np.maximum(ends - k, starts).clip(max=n - k)] - unbroken[starts.clip(max=n - k)]
            return self.windows * inside + self.evenness * length_prior(ends - starts, n / count)

        return best_cuts(probs / max(expected_f1, 0.05), count, value)


@dataclass(frozen=True)
class Decoders:
    free: Decoder = Decoder()
    counted: Decoder = Decoder(evenness=0.5)

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(asdict(self), indent=2))

    @classmethod
    def load(cls, folder: Path) -> "Decoders":
        return cls(**{name: Decoder(**fields) for name, fields in json.loads((folder / _FILE).read_text()).items()})

    @classmethod
    def tuned(cls, probs: Sequence[np.ndarray], problem: SegmentProblem) -> "Decoders":
        """One setting at a time, on validation."""

        def best(decoder: Decoder, counted: bool) -> Decoder:
            scores: dict[Decoder, float] = {}
            for name in [*_TRIED] * 2:
                for tried in {replace(decoder, **{name: value}) for value in _TRIED[name]} - scores.keys():
                    answers = [BoundaryProbs(each, cls(tried, tried)) for each in probs]
                    scores[tried] = problem.validate(answers, counted)["score"]
                decoder = max(scores, key=lambda tried: (scores[tried], repr(tried)))
            return decoder

        return cls(best(cls.free, False), best(cls.counted, True))


@dataclass(frozen=True)
class BoundaryProbs:
    strength: np.ndarray
    decoders: Decoders

    def boundaries(self, count: int | None = None) -> np.ndarray:
        return (self.decoders.counted if count else self.decoders.free).decode(self.strength, count)

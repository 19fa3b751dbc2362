"""From each unit's probability of starting a segment to the boundaries that are expected to score best."""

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
        """Maximises expected F1, expected agreement on Pk's windows, and a prior on length. That is, it maximises

            sum over boundaries of prob / expected F1
            + windows * sum over the windows inside a segment of (2 * P(no boundary in the window) - 1) / k
            + evenness * sum over segments of length_prior(length)

        Without a count, there are as many boundaries as the probabilities add up to, or as are over 0.5.
        """
        n = len(probs)
        probs = np.concatenate([[0], probs[1:]]).astype(np.float64).clip(1e-9, 1 - 1e-6)
        if not count:
            count = max(round(probs.sum()), int((probs > 0.5).sum())) + 1
        count = min(count, n)
        expected_tp = np.cumsum(np.sort(probs)[::-1])  # for each number of boundaries
        expected_f1 = (2 * expected_tp / (np.arange(1, n + 1) + probs.sum())).max()
        k = min(max(round(n / count / 2), 2), n)
        hazard = np.cumsum(-np.log1p(-probs)) * (count - 1) / probs.sum()  # cumulative, and scaled to the count
        no_boundary = np.exp(hazard[: n - k] - hazard[k:])  # in the window that starts at each unit
        unbroken = np.concatenate([[0], np.cumsum(2 * no_boundary - 1)]) / k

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
        """Coordinate search on validation, in two rounds."""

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

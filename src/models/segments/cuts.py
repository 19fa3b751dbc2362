"""The best places to cut a text, by dynamic programming."""

from collections.abc import Callable

import numpy as np

_FEWEST_CANDIDATES, _CANDIDATES_A_CUT = 400, 5
_REACH = 10  # no segment is this many times the mean length, counted in candidates

SegmentValue = Callable[[np.ndarray, np.ndarray], np.ndarray]  # of the segments from `starts` up to `ends`


def length_prior(lengths: np.ndarray, mean: float) -> np.ndarray:
    """The shape of a gamma distribution's log density: 0 at the mean length, and lower on both sides."""
    ratio = np.maximum(lengths / mean, 1e-3)
    return np.log(ratio) - ratio + 1


class Cuts:
    """Maximises the gains of the units that start a segment, less a cost for each, plus every segment's value.

    Only the likeliest units are candidates, which keeps the work linear in the length of the text.
    """

    def __init__(self, gains: np.ndarray, expected: float, value: SegmentValue) -> None:
        n_candidates = max(round(_CANDIDATES_A_CUT * expected), _FEWEST_CANDIDATES)
        best = np.argsort(-gains[1:], kind="stable")[:n_candidates] + 1
        self.places = np.concatenate([[0], np.sort(best), [len(gains)]])
        self.gains, self.value = np.append(gains, 0), value
        self.reach = min(max(round(_REACH * len(best) / max(expected, 1)), 1), len(self.places) - 1)
        ends = np.arange(len(self.places))[:, None]
        starts = (ends + np.arange(-self.reach, 0)).clip(0)
        self.steps = value(self.places[starts], self.places[ends]) + self.gains[self.places[ends]]  # [ends, reach]

    def at_cost(self, cost: float) -> np.ndarray:
        reach = self.reach
        totals = np.concatenate([np.full(reach, -np.inf), np.zeros(len(self.places))])
        previous = [0] * len(self.places)
        for end in range(1, len(self.places)):
            options = totals[end : end + reach] + self.steps[end]
            chosen = int(options.argmax())
            totals[end + reach], previous[end] = options[chosen] - cost, end - reach + chosen
        path = [previous[-1]]
        while path[-1]:
            path.append(previous[path[-1]])
        return self.places[path[-2::-1]]

    def into(self, count: int) -> np.ndarray:
        """Exactly `count` segments, or one for each unit if there are too few."""
        if count <= 1:
            return self.places[:0]
        cuts = self.places[1:-1]
        high = np.arcsinh(3 * np.abs(self.steps).max() + 1)  # costs near 0 are the likely ones, and need finer steps
        low = -high
        for _ in range(24):
            if len(cuts) < count:
                break
            middle = (low + high) / 2
            if len(found := self.at_cost(np.sinh(middle))) >= count - 1:
                cuts, low = found, middle
            else:
                high = middle
        while len(cuts) >= count:  # no cost gives some counts
            starts, ends = np.append(0, cuts[:-1]), np.append(cuts[1:], self.places[-1])
            worth = self.gains[cuts] + self.value(starts, cuts) + self.value(cuts, ends) - self.value(starts, ends)
            cuts = np.delete(cuts, worth.argmin())
        return cuts

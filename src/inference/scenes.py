"""Scenes of a size that people can use, from all the evidence: the text, and the pauses or the headings."""

import numpy as np

from ..data.document import Document, running_ms
from ..models.boundary_networks.cuts import best_cuts, length_prior

_MINUTES_A_SCENE = 3
_MAX_SCENES = 50
_LONG_FILM_MINUTES = 240  # past this, the count grows with the length again
_WORDS_A_SCENE = 3000  # in a book
_MAX_PAUSE_S = 45  # a longer one says no more
_TEXT_WEIGHT = 2.0
_EVENNESS = 0.3
_HEADING = 100.0  # outweighs all else


def evidence(document: Document, strength: np.ndarray) -> np.ndarray:
    """For each unit, the case for starting a scene there. `strength` is what the text alone says."""
    gains = _TEXT_WEIGHT * strength.astype(np.float64)
    if document.start_ms:
        gains += np.log1p(np.minimum(np.array(document.pauses_ms()) / 1000, _MAX_PAUSE_S) / 2)
    return gains


def usual_count(document: Document) -> int:
    if document.end_ms:
        minutes = running_ms(document.end_ms) / 60_000
        max_count = _MAX_SCENES * max(minutes / _LONG_FILM_MINUTES, 1)
        return max(round(min(minutes / _MINUTES_A_SCENE, max_count, len(document.units) / 5)), 1)
    n_words = sum(unit.count(" ") + 1 for unit in document.units)
    return max(round(n_words / _WORDS_A_SCENE), len({0, *(document.chapters or ())}))


def scene_boundaries(document: Document, gains: np.ndarray, count: int) -> np.ndarray:
    gains = gains.copy()
    count = min(count, len(gains))
    if document.start_ms and document.end_ms:
        end = max(running_ms(document.end_ms), 1)
        places = np.minimum([0, *document.start_ms[1:], end], end)
    else:
        places = np.cumsum([0, *map(len, document.units)])
        gains[document.chapters or []] += _HEADING
    mean = max(places[-1], 1) / count

    def evenness(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """In units as well, so that one line between two long pauses is not a scene."""
        by_extent = length_prior(places[ends] - places[starts], mean)
        by_units = length_prior(ends - starts, len(gains) / count)
        return _EVENNESS * (by_extent + by_units)

    return best_cuts(gains, count, evenness)

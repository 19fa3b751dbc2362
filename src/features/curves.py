"""SubRosa's curves: sentiment and speech tempo for each second, and the six figures that sum a curve up."""

from functools import cache
from typing import Any

import numpy as np

from ..data.document import Document, running_ms
from ..data.texts import Row, Step
from .running_words import RunningWords

FIGURES = ("mean", "first quartile", "third quartile", "zero crossings", "slope crossings", "bend crossings")
_SMOOTHING_S, _SHOWN_POINTS = 10, 120
_WORDS_A_SECOND = 2.5  # the clock of a book
_LONGEST_S, _LONGEST_UNIT = 1_000_000, 1000  # VADER's time grows with the square of a unit's characters


@cache
def _vader() -> Any:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return SentimentIntensityAnalyzer()


def _compounds(document: Document, words: RunningWords) -> np.ndarray:
    """VADER is slow, so it reads only the units that have a word of its lexicon. The others score 0."""
    vader, scores = _vader(), np.zeros(len(document.units))
    has_feeling = np.array([word.decode() in vader.lexicon for word in words.distinct], bool)
    for unit in np.unique(words.unit[has_feeling[words.sequence]]).tolist():
        scores[unit] = vader.polarity_scores(document.units[unit][:_LONGEST_UNIT])["compound"]
    return scores


def _by_second(starts: np.ndarray, ends: np.ndarray, amounts: np.ndarray, seconds: int) -> np.ndarray:
    """The sum of the amounts of the units that are running in each second."""
    edges = [np.bincount(times.clip(max=seconds), amounts, seconds + 1) for times in (starts, ends)]
    return np.cumsum(edges[0] - edges[1])[:seconds]


def _summed_up(curve: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    smooth = np.convolve(curve, np.full(_SMOOTHING_S, 1 / _SMOOTHING_S), "same").round(6)
    crossings = [np.diff(np.diff(smooth, order).round(6) > 0).mean() for order in range(3)]
    shown = [part.mean() for part in np.array_split(smooth, min(_SHOWN_POINTS, len(smooth)))]
    return np.array([smooth.mean(), *np.percentile(smooth, [25, 75]), *crossings], np.float32), np.array(
        shown, np.float32
    )


def _curves(document: Document) -> Row:
    words = RunningWords.of(document.text)
    n_words = np.bincount(words.unit, minlength=words.n_units)
    if document.start_ms and document.end_ms:
        starts, ends = (np.array(times) // 1000 for times in (document.start_ms, document.end_ms))
        seconds = running_ms(document.end_ms) // 1000 + 1
    else:
        ends = (np.cumsum(n_words) / _WORDS_A_SECOND).astype(int)
        starts, seconds = np.append(0, ends[:-1]), int(ends[-1]) + 1
    ends, seconds = np.maximum(ends, starts + 1), min(seconds, _LONGEST_S)
    speaking = np.maximum(_by_second(starts, ends, np.ones(len(ends)), seconds), 1)
    sentiment = _summed_up(_by_second(starts, ends, _compounds(document, words), seconds) / speaking)
    tempo = _summed_up(_by_second(starts, ends, n_words / (ends - starts), seconds))
    tempo = tempo if document.start_ms else (tempo[0][:0], tempo[1][:0])
    return dict(zip(CURVES.columns, (*sentiment, *tempo), strict=True))


def _all_curves(documents: list[Document]) -> list[Row]:
    return list(map(_curves, documents))


_COLUMNS = dict.fromkeys(["sentiment", "sentiment_curve", "tempo", "tempo_curve"], "float32[]")
CURVES = Step("curves", _all_curves, _COLUMNS, documents=True)

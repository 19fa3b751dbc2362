"""Cut files into scenes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import numpy as np

from ..data.document import Document, running_ms
from ..data.language import not_english
from ..data.reading.dialogues import SUFFIX, read_dialogues
from ..data.reading.files import Source
from ..data.reading.inputs import DEFAULT_CLEANING, Failure, read_batch, read_file
from ..data.texts import PlainTexts
from ..errors import TalkiesError
from ..features.keywords import keywords_of_parts
from ..features.running_words import RunningWords
from ..models.problems.segments import SegmentPredictor
from ..models.protocols import Runtime
from .batches import Inputs, Portable, for_all_files
from .export import SHIPPED, load_export, read_export
from .scenes import evidence, scene_boundaries, usual_count

_KEYWORDS = 5


@dataclass(frozen=True)
class Segment:
    first_unit: int
    last_unit: int
    start_ms: int | None
    end_ms: int | None
    chapter: str | None  # the title of the one that it starts in
    keywords: list[str]
    opening: str


@dataclass
class Segmentation:
    path: str
    id: str
    n_units: int
    boundaries: list[int]  # index of each unit that starts a new segment, never 0
    segments: list[Segment]
    scores: list[float]  # for each unit, the evidence that a segment starts there
    warnings: list[str] = field(default_factory=list)


class Segmenter:
    """A trained model: an export folder, the run folder that holds one, or by default the shipped one.

    Each method takes the same options. `text_only` ignores times and headings. `count` asks for that many
    segments, and `scale` for that multiple of the usual number.
    """

    def __init__(self, model: str | Path | None = None, device: str = "auto") -> None:
        self._export = read_export(model or SHIPPED / "segments", "segments")[1].parent
        self.predictor: SegmentPredictor = load_export(self._export, "segments", Runtime(device))

    def segment(
        self, path: str | Path, text_only: bool = False, count: int | None = None, scale: float = 1.0
    ) -> Segmentation:
        """One file. Raises `UnreadableError` if it cannot be read."""
        return self.segment_document(read_file(path), text_only, count, scale, str(path))

    def segment_all(
        self, paths: Iterable[str | Path], text_only: bool = False, count: int | None = None, scale: float = 1.0
    ) -> Iterator[Segmentation | Failure]:
        """Files, folders and archives, and each line of a `.jsonl` file. A bad one gives a `Failure`."""
        _check(count, scale)
        work = Portable(self._segment_batch, (self._export,), (text_only, count, scale))
        return for_all_files(work, paths, self.predictor)

    def segment_document(
        self, document: Document, text_only: bool = False, count: int | None = None, scale: float = 1.0, path: str = ""
    ) -> Segmentation:
        _check(count, scale)
        if not document.units:
            raise TalkiesError("The document has no units.")
        count = count and min(count, len(document.units))
        text = document.text_alone().text
        warnings = list(document.warnings)
        gaps = next(self.predictor.gaps(PlainTexts([text])))
        scores = gaps.strength
        use_structure = not text_only and bool(document.start_ms or document.chapters)
        if language := not_english(text):
            warnings.append(f"it seems to be in {language}, and the model reads English")
            if use_structure and document.start_ms:  # go by the pauses alone
                scores = np.zeros_like(scores)
        if use_structure:
            scores = evidence(document, scores)
            boundaries = scene_boundaries(document, scores, count or max(round(usual_count(document) * scale), 1))
        else:
            boundaries = gaps.boundaries(count)
            if scale != 1:
                boundaries = gaps.boundaries(max(round((len(boundaries) + 1) * scale), 1))
        segments = _segments(document, text, boundaries)
        rounded = scores.astype(float).round(3).tolist()
        return Segmentation(path, document.id, len(document.units), boundaries.tolist(), segments, rounded, warnings)

    def _segment_batch(
        self, sources: Inputs, text_only: bool, count: int | None, scale: float
    ) -> list[Segmentation | Failure]:
        return [
            item if isinstance(item, Failure) else self.segment_document(item[1], text_only, count, scale, item[0])
            for source in sources
            for item in _read(source)
        ]


def _check(count: int | None, scale: float) -> None:
    if (count is not None and count < 1) or not 0 < scale <= 1000:
        raise TalkiesError("The count must be 1 or more, and the scale above 0 and at most 1000.")
    if count and scale != 1:
        raise TalkiesError("Give a count or a scale, not both.")


def _read(source: Source | Failure) -> Iterable[tuple[str, Document] | Failure]:
    if isinstance(source, Failure) or source.suffix != SUFFIX:
        return read_batch([source], DEFAULT_CLEANING)
    return (item if isinstance(item, Failure) else (str(source), item.document) for item in read_dialogues(source))


def _segments(document: Document, text: str, boundaries: np.ndarray) -> list[Segment]:
    starts = np.concatenate([[0], boundaries]).astype(int)
    keywords = keywords_of_parts(RunningWords.of(text), starts, _KEYWORDS)
    segments = []
    for (first, end), words in zip(pairwise([*starts.tolist(), len(document.units)]), keywords, strict=True):
        start_ms = document.start_ms[first] if document.start_ms else None
        end_ms = running_ms(document.end_ms[first:end]) if document.end_ms else None
        segments.append(
            Segment(first, end - 1, start_ms, end_ms, document.chapter_at(first), words, document.units[first])
        )
    return segments

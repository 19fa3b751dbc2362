"""The one type that every kind of input becomes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

_STRAYS, _STRAY_GAP_MS = 10, 20 * 60_000


@dataclass
class Document:
    """A film, an episode or a book, as a list of units: a cue each for subtitles, a sentence each for books."""

    id: str
    units: list[str]
    start_ms: list[int] | None = None
    end_ms: list[int] | None = None
    chapters: list[int] | None = None  # index of each chapter's first unit
    chapter_titles: list[str] | None = None
    warnings: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        """What models read: one unit a line."""
        return "\n".join(self.units)


def running_ms(end_ms: Sequence[int]) -> int:
    """When the last cue ends, not counting the few strays that a damaged time puts far beyond the rest."""
    last = sorted(end_ms[-_STRAYS:])
    return next((time for time, after in pairwise(last) if after - time > _STRAY_GAP_MS), last[-1])

"""The one type that every kind of input becomes."""

from dataclasses import dataclass, field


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

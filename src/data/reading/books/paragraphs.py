"""Find paragraphs in text that may be wrapped, or not, and may have blank lines, or not."""

from dataclasses import dataclass
from functools import cached_property

from ...word_counts import count_words
from .headings import parse_heading

_MAX_WRAPPED_LINE = 130


@dataclass
class Paragraph:
    lines: list[str]
    gap: int  # blank lines above it

    @cached_property
    def text(self) -> str:
        return " ".join(" ".join(self.lines).split())

    @cached_property
    def words(self) -> int:
        return count_words(self.text)


def split_paragraphs(text: str) -> list[Paragraph]:
    lines = text.replace("\f", "\n").split("\n")
    lengths = sorted(len(line) for line in lines if line.strip())
    if not lengths:
        return []
    width = lengths[len(lengths) * 9 // 10]
    has_blank_lines = 25 * (len(lines) - len(lengths)) > len(lines)
    paragraphs: list[Paragraph] = []
    gap = 1
    previous = ""
    for line in lines:
        if not line.strip():
            gap += 1
            continue
        ended = len(previous) < 0.6 * width or line[0].isspace()
        # Prose may start on the line right under a heading.
        under_heading = not gap and len(paragraphs[-1].lines) == 1 and _heads(previous, line, width)
        if gap or under_heading or width > _MAX_WRAPPED_LINE or (ended and not has_blank_lines):
            paragraphs.append(Paragraph([], gap))
        paragraphs[-1].lines.append(line.strip())
        gap = 0
        previous = line.rstrip()
    return paragraphs


def _heads(line: str, following: str, width: int) -> bool:
    # A line that was merely wrapped would have had room for the next word.
    had_room = len(line) + len(following.split()[0]) < 0.8 * width
    return (
        had_room
        and not following.isupper()
        and bool(parse_heading(line.strip()))
        and not parse_heading(following.strip())
    )

"""Books, plain text or EPUB, as sentences and chapters."""

import re

from ...errors import UnreadableError
from ..document import Document
from ..sentences import split_sentences
from .chapters import find_chapters
from .epub import epub_text
from .gutenberg import without_boilerplate
from .paragraphs import split_paragraphs

_PICTURE = re.compile(r"\[(?:Illustration|Picture)[^\]]{0,2000}\]")
_EMPHASIS = re.compile(r"(?<![^\W_])_|_(?![^\W_])|^#+ ")


def read_plain_book(name: str, text: str) -> Document:
    """Headings and the table of contents are not sentences, so they are not among the units."""
    paragraphs = split_paragraphs(_PICTURE.sub("", without_boilerplate(text.removeprefix("\ufeff"))))
    titles, not_prose = find_chapters(paragraphs)
    units: list[str] = []
    chapters: dict[int, str] = {}
    starts: set[int] = set()
    for index, paragraph in enumerate(paragraphs):
        if index in titles:
            chapters[len(units)] = titles[index]
        if index not in not_prose:
            starts.add(len(units))
            units += split_sentences(_EMPHASIS.sub("", paragraph.text))
    if not units:
        raise UnreadableError("no text was found")
    chapters.pop(len(units), None)  # a heading with nothing under it
    return Document(
        name,
        units,
        chapters=list(chapters),
        chapter_titles=list(chapters.values()),
        paragraphs=sorted(starts - {len(units)}),
    )


def read_epub(name: str, data: bytes) -> Document:
    return read_plain_book(name, epub_text(data))

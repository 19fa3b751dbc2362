"""The text of one of an EPUB's pages, without its notes, page numbers and publisher's matter."""

import posixpath
import re
from collections import Counter
from dataclasses import dataclass
from html.parser import HTMLParser
from urllib.parse import unquote

from ..markup import parse_markup

_HEADINGS = {f"h{level}": "#" * level + " " for level in range(1, 7)}
_BLOCKS = {
    *"p div li tr blockquote section article aside header footer figure figcaption caption hr dt dd pre".split(),
    *_HEADINGS,
}
_SPACES = {"br", "td", "th"}
_VOID = {"br", "hr", "img", "link", "meta", "col", "wbr"}
_HIDDEN = {"head", "style", "script", "nav", "svg", "rt", "rp"}

# Values of `epub:type`, or of `role` without its `doc-`.
_NOT_STORY_TYPES = frozenset(
    """cover titlepage halftitlepage seriespage imprint imprimatur copyright-page colophon dedication acknowledgments
    contributors other-credits credits errata toc landmarks page-list pagelist loi lot index bibliography
    footnote footnotes endnote endnotes rearnote rearnotes note annotation pageheader pagefooter""".split()
)
# Books without those have classes that say the same.
_NOT_STORY_CLASS = re.compile(r"(?:foot|end)notes?|copyright(?:-?page)?|imprint|colophon|licen[cs]e|transnote")
_PAGE_NUMBER_NAME = re.compile(r"(?:.*[-_])?(?:page|pg|line)[-_]?(?:num(?:ber)?|no|break)")
_NOTE_MARK_NAME = re.compile(r"(?:foot|end)?note[-_]?(?:ref|anchor|link|mark)|fn[-_]?(?:ref|anchor)")

# The text must fit as well as the markup, since books also put those names on elements that hold prose.
_PAGE_NUMBER = re.compile(r"\W*(?:(?:p|pg|page|seite|s)\W*)?(?:\d+[a-z]?|[ivxlcdm]+)?\W*", re.IGNORECASE)
_NOTE_MARK = re.compile(r"\W*(?:(?:(?:foot)?note|fn|n)\W*)?(?:\d{1,4}[a-z]?(?:\W+\d{1,4})*|[a-z]|[ivx]+)?\W*", re.I)
_UNLINKED_NOTE_MARK = re.compile(r"[\[(]?(?:\d{1,3}(?:, ?\d{1,3})*|[*†‡§]*)[\])]?")
_TAKES_EXPONENT = re.compile(r"(?:\d|(?<![^\W\d])(?<!['’])(?:[b-z]|[ckm]m|mc|ft))\Z")
_MAX_MARK = 20  # pieces of text; it bounds the work on deeply nested markup


@dataclass
class _Element:
    tag: str
    start: int  # where its text begins, in the parser's pieces
    names: set[str]  # types, roles and classes
    link: str
    is_story: bool
    is_raised: bool  # it is, holds or lies in a `sup`


class _PageParser(HTMLParser):
    """An element's text is gathered like any other, and taken out again if at its end it proves not to be story."""

    def __init__(self, name: str, notes: set[tuple[str, str]]) -> None:
        super().__init__()
        self.name = name
        self.notes = notes
        self.pieces = ["\n\n\n"]
        self.open: list[_Element] = []
        self.n_open: Counter[str] = Counter()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        self._break(tag)
        if tag in _VOID:
            return
        semantics = f"{values.get('epub:type', '')} {values.get('role', '')}"
        types = {name.removeprefix("doc-") for name in semantics.split()}
        classes = set(values.get("class", "").lower().split())
        is_story = not (
            tag in _HIDDEN
            or "hidden" in values
            or types & _NOT_STORY_TYPES
            or any(map(_NOT_STORY_CLASS.fullmatch, classes))
        )
        if tag == "sup" and self.open:
            self.open[-1].is_raised = True
        is_raised = tag == "sup" or self.n_open["sup"] > 0
        self.open.append(_Element(tag, len(self.pieces), types | classes, values.get("href", ""), is_story, is_raised))
        self.n_open[tag] += 1
        if (self.name, values.get("id") or values.get("name")) in self.notes and self.pieces[-1].endswith("\n"):
            self._leave_out_note()
        if tag in _HEADINGS:
            self.pieces.append(_HEADINGS[tag])
        elif tag == "p" and self.n_open["hgroup"]:  # the title under a chapter's number
            self.pieces.append(_HEADINGS["h6"])

    def handle_endtag(self, tag: str) -> None:
        while self.n_open[tag]:
            element = self.open.pop()
            self.n_open[element.tag] -= 1
            # One that was never closed may have taken in the story after it, so it keeps its text.
            if element.tag == tag:
                self._close(element)
                break
        self._break(tag)

    def handle_data(self, data: str) -> None:
        if data.strip() or not self.pieces[-1].endswith("\n"):
            self.pieces.append(data if self.n_open["pre"] else data.replace("\n", " ").replace("\r", " "))

    def _break(self, tag: str) -> None:
        if tag in _BLOCKS and not self.pieces[-1].endswith("\n\n"):
            self.pieces.append("\n\n")
        if tag in _SPACES:
            self.pieces.append(" ")

    def _leave_out_note(self) -> None:
        """A note is the paragraph that a note mark leads to."""
        for element in reversed(self.open[-3:]):
            if element.tag in {"p", "li", "aside", "dd"} or (element.tag == "div" and element is self.open[-1]):
                element.is_story = False
                return

    def _close(self, element: _Element) -> None:
        if not element.is_story or self._is_mark(element):
            del self.pieces[element.start :]

    def _is_mark(self, element: _Element) -> bool:
        """Whether it is a page number, a note mark or an empty heading."""
        if len(self.pieces) - element.start > _MAX_MARK:
            return False
        text = "".join(self.pieces[element.start :]).strip()
        before = self.pieces[element.start - 1]
        if len(text) > 30:
            return False
        if element.tag in _HEADINGS and not text.strip("# "):
            return True
        if any(map(_PAGE_NUMBER_NAME.fullmatch, element.names)):
            return element.tag not in _HEADINGS and _PAGE_NUMBER.fullmatch(text) is not None
        if not _is_note_mark(element, text, before):
            return False
        # At the start of a paragraph, it is the note's own number, and leads back to the story.
        if "#" in element.link and not before.endswith("\n"):
            page, _, target = unquote(element.link).rpartition("#")
            self.notes.add((posixpath.basename(page) or self.name, target))
        return True


def _is_note_mark(element: _Element, text: str, before: str) -> bool:
    if any(map(_NOTE_MARK_NAME.fullmatch, element.names)):
        return _NOTE_MARK.fullmatch(text) is not None
    if element.tag == "sup":
        return _UNLINKED_NOTE_MARK.fullmatch(text) is not None and not _TAKES_EXPONENT.search(before[-4:])
    if not (element.link and _NOTE_MARK.fullmatch(text)) or "://" in element.link:
        return False
    # The text is empty if the link held a `sup`. A plain number after a space is a cross-reference, or a chapter's.
    return element.is_raised or text.startswith(tuple("[({*†‡§↩↑")) or (text.isdigit() and not before[-1:].isspace())


def page_text(page: str, name: str, notes: set[tuple[str, str]]) -> str:
    """`notes` has the page and id that each note mark so far leads to. This page's are added to it."""
    parser = _PageParser(name, notes)
    parse_markup(parser, page)
    return "".join(parser.pieces)

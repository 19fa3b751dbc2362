"""An EPUB's text in reading order, with its headings marked as in Markdown."""

import io
import posixpath
import zipfile
from html.parser import HTMLParser
from urllib.parse import unquote
from xml.etree import ElementTree

from ...errors import UnreadableError
from ..decoding import decode
from ..files import MAX_FILE_BYTES, READ_ERRORS, within_limit
from ..markup import parse_markup

_HEADINGS = {f"h{level}": "#" * level + " " for level in range(1, 7)}
_BLOCKS = {"p", "div", "li", "tr", "blockquote", "section", "hr", "dt", "dd", "pre", *_HEADINGS}
_HIDDEN = {"head", "style", "script", "nav", "svg", "rt"}


class _PageParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces = ["\n\n\n"]
        self.hidden = 0
        self.preformatted = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.hidden += tag in _HIDDEN
        self.preformatted |= tag == "pre"
        self._break(tag, _HEADINGS.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        self.hidden -= tag in _HIDDEN and self.hidden > 0
        self.preformatted &= tag != "pre"
        self._break(tag, "")

    def handle_data(self, data: str) -> None:
        if not self.hidden and (data.strip() or not self.pieces[-1].endswith("\n")):
            self.pieces.append(data if self.preformatted else data.replace("\n", " ").replace("\r", " "))

    def _break(self, tag: str, mark: str) -> None:
        if tag in _BLOCKS and not self.pieces[-1].endswith("\n\n"):
            self.pieces.append("\n\n")
        if (mark or tag in {"br", "td"}) and not self.hidden:
            self.pieces.append(mark or " ")


def epub_text(data: bytes) -> str:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as book:
            if "META-INF/container.xml" not in book.namelist():
                raise UnreadableError("a zip or office file, not an EPUB; unpack it, or save it as text or CSV")
            pages, room = [], MAX_FILE_BYTES
            locked = _read(book, "META-INF/encryption.xml") if "META-INF/encryption.xml" in book.namelist() else b""
            for name in _reading_order(book):
                if name.encode() in locked:
                    raise UnreadableError("the EPUB is locked by DRM")
                page = _read(book, name)
                if (room := room - len(page)) < 0:
                    raise UnreadableError(f"its text is larger than the limit of {MAX_FILE_BYTES // 2**20} MB")
                parse_markup(parser := _PageParser(), decode(page))
                pages += parser.pieces
    except (*READ_ERRORS, LookupError, StopIteration, ElementTree.ParseError) as error:
        raise UnreadableError(f"a damaged EPUB: {error}") from error
    return "".join(pages)


def _read(book: zipfile.ZipFile, name: str) -> bytes:
    with book.open(name) as member:
        return within_limit(member.read(MAX_FILE_BYTES + 1))


def _reading_order(book: zipfile.ZipFile) -> list[str]:
    container = ElementTree.fromstring(_read(book, "META-INF/container.xml"))
    package_path = next(container.iterfind(".//{*}rootfile")).attrib["full-path"]
    package = ElementTree.fromstring(_read(book, package_path))
    items = {item.attrib["id"]: item.attrib for item in package.iterfind(".//{*}item")}
    spine = [items[ref.attrib["idref"]] for ref in package.iterfind(".//{*}itemref") if ref.get("linear") != "no"]
    return [
        posixpath.normpath(posixpath.join(posixpath.dirname(package_path), unquote(item["href"])))
        for item in spine
        if "nav" not in item.get("properties", "").split() and "html" in item.get("media-type", "html")
    ]

"""TTML and DFXP. pysubs2 has no `dur`, frames, ticks or DFXP namespace, which streaming services all use."""

import re
from html import escape
from html.parser import HTMLParser

from pysubs2.formats.ttml import TTMLFormat

from ..markup import parse_markup
from .cues import Cues

_COUNTED = re.compile(r"(\d+(?:\.\d+)?)([ft])")
_CLOCK_WITH_FRAMES = re.compile(r"(\d+:\d\d:\d\d):(\d+(?:\.\d+)?)")


class _ParagraphParser(HTMLParser):
    """An HTML parser, because one stray `&` makes an XML parser refuse the whole file."""

    def __init__(self) -> None:
        super().__init__()
        self.cues = Cues()
        self.per_second = {"f": 30.0, "t": 1.0}
        self.offsets = [0]  # start time of each open body and div
        self.paragraph: dict[str, str] | None = None
        self.pieces: list[str] = []
        self.line = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag = _local(tag)
        values = {_local(name): value or "" for name, value in attrs}
        if tag == "p":
            self.finish_paragraph()
            self.paragraph = values
            self.pieces = []
            self.line = self.getpos()[0]
        elif tag == "br":
            self.pieces.append("\n")
        elif tag == "span" and self.paragraph is not None:
            # Some files time the spans and not the paragraph.
            self.paragraph = {**values, **self.paragraph}
        elif tag in {"tt", "body", "div"}:
            self.offsets.append(self.offsets[-1])
            try:
                if tag == "tt":
                    self._read_rates(values)
                self.offsets[-1] += self._milliseconds(values.get("begin", "0s"))
            except ValueError:
                self.cues.warn(self.getpos()[0], f"ignored the damaged timing of <{tag}>")

    def handle_endtag(self, tag: str) -> None:
        if _local(tag) in {"p", "div", "body"}:
            self.finish_paragraph()
        if _local(tag) in {"div", "body"} and len(self.offsets) > 1:
            self.offsets.pop()

    def handle_data(self, data: str) -> None:
        self.pieces.append(escape(data, quote=False).replace("\n", " "))

    def finish_paragraph(self) -> None:
        times = self.paragraph
        self.paragraph = None
        if times is None:
            return
        text = "".join(self.pieces)
        offset = self.offsets[-1]
        try:
            start = self._milliseconds(times.get("begin", "0s" if offset or "end" in times else ""))
            duration = self._milliseconds(times.get("dur", "0s"))
            end = self._milliseconds(times["end"]) if "end" in times else start + duration
        except ValueError:
            self.cues.skip(self.line, text)
        else:
            self.cues.add(text, offset + start, offset + end, self.line)

    def _read_rates(self, values: dict[str, str]) -> None:
        numerator, denominator = map(int, values.get("frameratemultiplier", "1 1").split())
        frames = float(values.get("framerate", 30)) * numerator / max(denominator, 1)
        ticks = float(values.get("tickrate", frames if "framerate" in values else 1))
        self.per_second = {"f": frames or 30, "t": ticks or 1}

    def _milliseconds(self, expression: str) -> int:
        expression = expression.strip().replace(",", ".")
        if len(expression) > 24:
            raise ValueError(expression)
        if counted := _COUNTED.fullmatch(expression):
            return round(1000 * float(counted[1]) / self.per_second[counted[2]])
        if clock := _CLOCK_WITH_FRAMES.fullmatch(expression):
            return self._milliseconds(clock[1]) + self._milliseconds(f"{clock[2]}f")
        try:
            return TTMLFormat.timestamp_to_ms(f"{expression}s" if expression.replace(".", "").isdigit() else expression)
        except NotImplementedError as error:
            raise ValueError(expression) from error


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def parse_ttml(text: str) -> Cues:
    parser = _ParagraphParser()
    parse_markup(parser, text)
    parser.finish_paragraph()
    parser.cues.close_open_ends()
    return parser.cues

"""SAMI. pysubs2 mixes a file's languages and replaces its real end times with guesses."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from html.parser import HTMLParser

from ..markup import parse_markup
from .cues import Cues


@dataclass
class _Sync:
    line: int
    start: str
    pieces: dict[str, list[str]] = field(default_factory=dict)  # by language

    @cached_property
    def text_by_language(self) -> dict[str, str]:
        return {language: "".join(pieces) for language, pieces in self.pieces.items()}


class _SyncParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.syncs: list[_Sync] = []
        self.language = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "sync":
            self.syncs.append(_Sync(self.getpos()[0], dict(attrs).get("start") or ""))
        elif tag == "p":
            self.language = (dict(attrs).get("class") or self.language).lower()
        if tag in {"p", "br"}:
            self._append("\n")

    def handle_data(self, data: str) -> None:
        self._append(escape(data, quote=False))  # cleaning tells tags from text, and unescapes

    def _append(self, text: str) -> None:
        if self.syncs:
            self.syncs[-1].pieces.setdefault(self.language, []).append(text)


def parse_sami(text: str) -> Cues:
    parser = _SyncParser()
    parse_markup(parser, text)
    cues = Cues()
    used = Counter(name for sync in parser.syncs for name, said in sync.text_by_language.items() if said.strip())
    if not used:
        return cues
    language = max(used, key=lambda name: (name.startswith("en"), used[name]))
    if len(used) > 1:
        cues.warnings.append(f"the file has the languages {', '.join(used)}; read {language}")
    timed: list[tuple[int, str, int]] = []
    for sync in parser.syncs:
        start = sync.start.strip().removesuffix("ms")
        if not (start.removeprefix("-").isdecimal() and len(start) < 12):
            cues.skip(sync.line, f"Start={sync.start}")
        elif language in sync.text_by_language or not "".join(sync.text_by_language.values()).strip():
            timed.append((int(start), sync.text_by_language.get(language, ""), sync.line))
    # A cue is shown until the next sync, which is a blank one if a pause follows.
    for (start_ms, said, line), following in zip(timed, timed[1:] + timed[-1:], strict=True):
        if said.strip():
            cues.add(said, start_ms, max(start_ms, following[0]), line)
    cues.close_open_ends()
    return cues

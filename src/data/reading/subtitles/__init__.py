"""Tell subtitle formats apart by their content, and parse them."""

import re

from .cues import Cues
from .subrip import has_timing_lines, parse_subrip

_HEAD = 20_000
_SUBSTATION = re.compile(r"^\s*\[(?:script info|v4\+? styles|events)\]|^Dialogue: ?[^,\n]*,\d+:", re.I | re.M)
_TTML = re.compile(r"<(?:\w+:)?tt\s[^>]*(?:xmlns|xml:lang)")
_PLAIN_SUBRIP = re.compile(r"\s*\d+ *\n\d\d:\d\d:\d\d,\d\d\d --> ")
# Byte-order and direction marks, which hide a cue's number from every pattern, and padding.
_INVISIBLE = "\ufeff\u200e\u200f\u200b\u202a\u202b\u202c\0\x1a"


def parse_subtitles(text: str) -> Cues | None:
    """None if the text is in no subtitle format. Rarer formats import their parsers late, to start fast."""
    for character in _INVISIBLE:
        text = text.replace(character, "")
    if _PLAIN_SUBRIP.match(text):
        return parse_subrip(text)
    from .lines import LINE_FORMATS, parse_lines, parse_substation
    from .sami import parse_sami
    from .ttml import parse_ttml

    head = text[:_HEAD]
    if re.search(r"<sami\b|<sync +start", head, re.IGNORECASE):
        return parse_sami(text)
    if _TTML.search(head):
        return parse_ttml(text)
    if _SUBSTATION.search(head):
        return parse_substation(text)
    if head.lstrip().startswith("WEBVTT") or has_timing_lines(head):
        return parse_subrip(text)
    n_lines = sum(bool(line.strip()) for line in head.split("\n"))
    for name, pattern in LINE_FORMATS.items():
        if 3 * len(pattern.findall(head)) > n_lines:
            return parse_lines(text, name)
    return None

"""SubRip and WebVTT: blocks of text under `start --> end` lines.

`srt.parse` folds a cue with a damaged time into the one before it, and cannot say on which line. So cues
are found here, and `srt` reads the timestamps that are not spelled the standard way.
"""

import re
from datetime import timedelta

import numpy as np
import srt

from .cues import Cues

_STANDARD_TIMING = r"\d\d:\d\d:\d\d[,.]\d\d\d --> \d\d:\d\d:\d\d[,.]\d\d\d"
_STANDARD_HEADER = re.compile(rf"\n\n\d+ *\n({_STANDARD_TIMING})(?: +X1:[\dXY: ]+| *)(?=\n)", re.ASCII)
_IS_STANDARD = re.compile(_STANDARD_TIMING, re.ASCII).fullmatch
_MS_PER_DIGIT = np.array([36_000_000, 3_600_000, 0, 600_000, 60_000, 0, 10_000, 1000, 0, 100, 10, 1])
_CLOCK = re.compile(r":\d\d[:,.]\d")

# Wide enough to take in damaged lines, narrow enough to leave dialogue that has an arrow or a time in it.
_TIMING_LINE = re.compile(
    r"\n((?=[^\n]*\d ?[:.,] ?\d|[^\n ]*:[^\n ]*:)[^\n<>a-km-wyz]{4,40}[-–—] ?(?:>|&gt;)[^\n]*"
    r"| *\d+:\d\d:\d\d[,.][\d.e-]{1,30} ?-->[^\n]*"
    r"|[^\n ]{0,14} ?--> ?\d+:\d+[:.][^\n]*"
    r"| *\d+:\d\d:\d\d,\d\d\d(?:[^\na-z]{1,8}\d+:\d\d:\d\d[^\n]*)?(?=\n))"
)
_STAMP = r"-?\d+(?: ?[:.,，] ?-?\d+){1,2}(?: ?[:.,，] *-?\d+(?: \d+(?= *-))?)?"
_TIMING = re.compile(rf"\s*(?:\d+ (?=\d\d:))?({_STAMP})[ \t]*[-–— ]*(?:>|&gt;| )[ \t]*({_STAMP})(.*)")
# Faults of the programs that write subtitles: milliseconds as a float (`01,49.0999`), or with a colon for a digit.
_FLOAT_MS = re.compile(r"(\d:\d\d?:\d\d?[,.]|\d:\d\d[,.](?=\d{3}))(\d{1,4}(?:\.\d+(?:e-\d+)?|e-\d+))")
_COLON_IN_MS = re.compile(r"(\d:\d\d?:\d\d?[,.])(\d{0,3}):[\d:]{0,2}(?![\d:])")
_WITHOUT_HOURS = re.compile(r"\d+:\d+[.,]\d+")
_SETTINGS = re.compile(r"(?:\s+[\w-]+:\S+)*[\s.]*")
_COUNTER = re.compile(r"\n[ \t]*-?\d+[ \t]*\s*\Z")
_COUNTER_AFTER_GAP = re.compile(r"\n[ \t]*\n\d+[ \t]*\Z")
_VTT_EXTRAS = re.compile(r"\n\n(?:NOTE|STYLE|REGION)\b.*(?:\n.+)*|\n\n.+\Z")


def has_timing_lines(text: str) -> bool:
    return _TIMING_LINE.search(f"\n{text}\n") is not None


def parse_subrip(text: str) -> Cues:
    return _parse_standard(text) or _parse_leniently(text)


def _parse_standard(text: str) -> Cues | None:
    """Most files are flawless, and need no work cue by cue."""
    before, *parts = _STANDARD_HEADER.split(f"\n\n{text}\n")
    timings = parts[0::2]
    texts = parts[1::2]
    leftovers = before + "".join(texts)
    if not timings or "->" in leftovers or _CLOCK.search(leftovers) or text.startswith("WEBVTT"):
        return None
    start, end = _standard_times(timings)
    return None if (end < start).any() else Cues(texts, start.tolist(), end.tolist())


def _standard_times(timings: list[str]) -> np.ndarray:
    """Starts and ends [2, cues], read in one array operation."""
    digits = np.frombuffer("".join(timings).encode(), np.uint8).reshape(-1, 29) - ord("0")
    return np.stack([digits[:, :12], digits[:, -12:]]) @ _MS_PER_DIGIT


def _parse_leniently(text: str) -> Cues:
    before, *parts = _TIMING_LINE.split(f"\n{text}\n")
    timings = parts[0::2]
    bodies = parts[1::2]
    if text.lstrip().startswith("WEBVTT"):
        not_dialogue = _VTT_EXTRAS
    elif 2 * sum(_COUNTER.search(body) is not None for body in [before, *bodies[:-1]]) > len(timings):
        not_dialogue = _COUNTER
    else:
        not_dialogue = _COUNTER_AFTER_GAP
    standard = list(filter(_IS_STANDARD, timings))
    known = dict(zip(standard, _standard_times(standard).T.tolist(), strict=True))
    cues = Cues()
    line = before.count("\n")
    for i, (timing, body) in enumerate(zip(timings, bodies, strict=True)):
        line += 1
        # The number that ends a block belongs to the next cue, so the last block has none.
        is_last = i == len(timings) - 1 and not_dialogue is _COUNTER
        said = body if is_last else not_dialogue.sub("", body)
        if times := known.get(timing):
            cues.add(said, times[0], times[1], line)
        else:
            _add_irregular_cue(cues, timing, said, line)
        line += body.count("\n")
    return cues


def _add_irregular_cue(cues: Cues, timing: str, body: str, line: int) -> None:
    match = _TIMING.fullmatch(_with_whole_milliseconds(timing))
    start, end = (_milliseconds(match[1]), _milliseconds(match[2])) if match else (None, None)
    # Dialogue may have slipped up onto the timing line; anything else there is the rest of a broken time.
    rest = "" if not match or _SETTINGS.fullmatch(match[3]) else match[3]
    if start is None or end is None or re.match(r"[,.:#?]|\w\d", rest):
        cues.skip(line, timing)
    else:
        cues.add(rest + body, start, end, line)


def _with_whole_milliseconds(timing: str) -> str:
    timing = _FLOAT_MS.sub(lambda stamp: f"{stamp[1]}{int(float(stamp[2])):03}", timing)
    return _COLON_IN_MS.sub(lambda stamp: f"{stamp[1]}{stamp[2]:0<3}", timing)


def _milliseconds(stamp: str) -> int | None:
    stamp = stamp.replace(" ", "")
    if "-" in stamp:
        return 0
    match = srt.TS_REGEX.match(f"0:{stamp}" if _WITHOUT_HOURS.fullmatch(stamp) else stamp)
    if not match or max(map(len, match.groups()[:3])) > 3:
        return None
    hours, minutes, seconds, fraction = match.groups()
    # srt counts the fraction as milliseconds however long it is. Only `1000`, from bad rounding, is that.
    fraction = fraction if fraction == "1000" else fraction.ljust(3, "0")[:3]
    return srt.srt_timestamp_to_timedelta(f"{hours}:{minutes}:{seconds},{fraction}") // timedelta(milliseconds=1)

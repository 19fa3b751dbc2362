"""Films that come in parts: CD1 and CD2."""

import re
from collections import defaultdict
from collections.abc import Sequence

from ...errors import UnreadableError
from ..document import Document, running_ms
from .cleaning import Cleaning
from .documents import read_document
from .files import Source

# `matrixcd1` is a disc, and `ABCD 2` a sequel.
_DISC = re.compile(
    r"[ ._(\[-]*(?:(?:(?<![a-z])(?:cd|dis[ck])[ ._-]?|cd|dis[ck])0?(\d)(?: ?of ?\d)?|\b(\d) ?of ?\d)(?!\d)[)\]]?", re.I
)
# `Part 2` is as often a sequel, so it counts only among files that are known to be one film.
_PART = re.compile(rf"{_DISC.pattern}|[ ._(\[-]+(?:part|pt)[ ._-]?(\d)(?!\d)[)\]]?", re.I)


def without_disc(name: str) -> str:
    return _DISC.sub("", name)


def is_disc(name: str) -> bool:
    return _DISC.search(name) is not None


def group_parts(sources: Sequence[Source]) -> list[list[Source]]:
    """Sort the files of one film into copies of it, each with its parts in order."""
    copies: dict[tuple[str, int], dict[int, Source]] = defaultdict(dict)
    for source in sources:
        name = str(source.name).casefold()
        if marks := list(_PART.finditer(name)):
            number = int(marks[-1][marks[-1].lastindex or 0])
            rest = _PART.sub("", name)
            clashes = 0
            while number in copies[rest, clashes]:
                clashes += 1
            copies[rest, clashes][number] = source
        else:
            copies[str(source), -1][0] = source
    # Discs that were downloaded one by one differ in more than their number.
    alone = {key: parts for key, parts in copies.items() if len(parts) == 1 and 0 not in parts}
    merged = {number: source for parts in alone.values() for number, source in parts.items()}
    if len(merged) == len(alone) > 1 and all(is_disc(str(source)) for source in merged.values()):
        copies = {key: parts for key, parts in copies.items() if key not in alone} | {("", 0): merged}
    return [[parts[number] for number in sorted(parts)] for parts in copies.values()]


def read_parts(parts: Sequence[Source], cleaning: Cleaning) -> Document:
    """One document with one clock. If a part cannot be read it has no units, and its warning says why."""
    whole = Document(parts[0].name.stem, [])
    for part in parts:
        prefix = f"{part.name.name}: " if len(parts) > 1 else ""
        try:
            document = read_document(part, cleaning)
        except UnreadableError as error:
            return Document(whole.id, [], warnings=[f"{prefix}{error}"])
        document.warnings = [prefix + warning for warning in document.warnings]
        whole = _append(whole, document) if whole.units else document
    return whole


def _append(first: Document, second: Document) -> Document:
    joined = Document(first.id, first.units + second.units, warnings=first.warnings + second.warnings)
    if first.start_ms and first.end_ms and second.start_ms and second.end_ms:
        # The second disc's clock restarts, unless the file was cut from a whole one.
        length = running_ms(first.end_ms)
        shift = 0 if second.start_ms[0] > 0.9 * length else length
        joined.start_ms = first.start_ms + [time + shift for time in second.start_ms]
        joined.end_ms = first.end_ms + [time + shift for time in second.end_ms]
    return joined

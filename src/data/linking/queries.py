"""Turn what the user names, be it a folder, a file or just a name, into queries."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from ...errors import TalkiesError
from ...parallel import parallel_batches
from ..document import running_ms
from ..reading.cleaning import Cleaning
from ..reading.files import TEXT_SUFFIXES, Source, find_sources
from ..reading.parts import group_parts, is_disc, read_parts, without_disc
from ..tables.file_names import readable_name
from .matching import Query

_RELEASE_FOLDER = re.compile(r"\(\d{4}\)\.\w+\.\dcd", re.IGNORECASE)
_NAMES_A_FILM = re.compile(r".[ ._(\[](?:19|20)\d\d(?!\d)|tt\d{7}|\.zip$", re.IGNORECASE)
# `English.srt` in `Subs/` says nothing, though some film has that title.
_SAYS_NOTHING = re.compile(
    r"[\W\d_]*(?:(?:subs?|subtitles?|english|eng|en|sdh|hi|forced|movie|film|video|track|cd|dis[ck]|part)[\W\d_]*)+(?:\.\w+)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Item:
    """One line of output, and the files that it stands for: none for a bare name."""

    name: str
    query: Query
    sources: tuple[Source, ...] = ()
    error: str = ""


def check_inputs(inputs: Iterable[str], out: Path | None) -> None:
    """A bare name is as good as a file, so a mistyped folder would pass for one."""
    for given in inputs:
        path = Path(given)
        names_a_film = _NAMES_A_FILM.search(path.name) or path.suffix.lower() in TEXT_SUFFIXES
        if os.path.exists(given):  # noqa: PTH110
            if path.is_dir() and not names_a_film and not find_sources(path):
                raise TalkiesError(f"{given} has no subtitles.")
            continue
        is_out = out is not None and Path(os.path.abspath(out)).is_relative_to(os.path.abspath(given))
        in_a_folder = "/" in given and os.path.isdir(path.parent)  # noqa: PTH112
        looks_like_a_path = out or in_a_folder or given.startswith(("/", "./", "../", "~"))
        if is_out or given.endswith("/") or (looks_like_a_path and not names_a_film):
            raise TalkiesError(f"There is no file or folder {given}. If it is a film's title, add its year or .srt.")


def collect_items(inputs: Iterable[str]) -> list[Item]:
    inputs = list(inputs)
    # os.path.exists, unlike Path's, takes a name that is too long for a path.
    found = {given: find_sources(Path(given)) for given in inputs if os.path.exists(given)}  # noqa: PTH110
    minutes, errors = _running_times([source for sources in found.values() for source in sources])
    items = []
    for given in inputs:
        sources = found.get(given)
        path = Path(given)
        if not sources:
            items.append(Item(readable_name(given), Query(_names(PurePosixPath(given.replace("\\", "/")), 0))))
        elif _RELEASE_FOLDER.search(path.name) or (len(sources) == 1 and not path.is_dir()):
            readable = [source for source in sources if source not in errors]
            query = Query(_names(sources[0].name, 0), minutes.get((readable or sources)[0]))
            items.append(
                Item(readable_name(given), query, tuple(readable or sources), "" if readable else errors[sources[0]])
            )
        else:
            for source in sources:
                depth = len(source.name.parts) - len(path.parts) - 1
                query = Query(_names(source.name, depth), minutes.get(source))
                items.append(Item(readable_name(str(source)), query, (source,), errors.get(source, "")))
    return items


def _names(path: PurePosixPath, depth: int) -> tuple[str, ...]:
    """The file's name, and those of its folders that may be the film's. `depth` of them are inside the input."""
    own = [] if _SAYS_NOTHING.fullmatch(path.name) else [path.name]
    folders = [(i, p.name) for i, p in enumerate(path.parents[:3]) if p.name and not _SAYS_NOTHING.fullmatch(p.name)]
    for level, folder in folders[:1]:
        # A folder with no year may well be a shelf, such as `Crime` or `Downloads`.
        if _NAMES_A_FILM.search(folder) or (not own and (level < depth or not depth)):
            own.append(folder)
    return tuple(map(readable_name, own))


def _running_times(sources: list[Source]) -> tuple[dict[Source, float], dict[Source, str]]:
    """Minutes of each file's whole film, counting all its discs, and why a file could not be read."""
    siblings = defaultdict(list)
    for source in dict.fromkeys(sources):
        siblings[without_disc(str(source))].append(source)
    copies = [parts for files in siblings.values() for parts in group_parts(files)]
    outcomes = [outcome for batch in parallel_batches(_time, copies, "Reading") for outcome in batch]
    pairs = [(part, outcome) for parts, outcome in zip(copies, outcomes, strict=True) for part in parts]
    return {s: o for s, o in pairs if isinstance(o, float)}, {s: o for s, o in pairs if isinstance(o, str)}


def _time(copies: Sequence[list[Source]]) -> list[float | str | None]:
    outcomes: list[float | str | None] = []
    for parts in copies:
        document = read_parts(parts, Cleaning(sounds=False, lyrics=False, speakers=False, ocr=False))
        if not document.units:
            outcomes.append(document.warnings[0])
        elif not document.end_ms:
            outcomes.append("not subtitles")
        elif len(document.units) < 50 or (len(parts) == 1 and is_disc(parts[0].name.name)):
            outcomes.append(None)  # a fragment's length says nothing of the film's
        else:
            outcomes.append(running_ms(document.end_ms) / 60_000)
    return outcomes

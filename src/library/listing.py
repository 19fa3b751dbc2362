"""The works in a folder: those that its label table names, and every other file too."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from ..data.files import Source, find_sources
from ..data.fingerprints import fingerprint
from ..data.folder import content_hash, match_files
from ..data.labels import NAME_COLUMNS, Entry, find_label_table, read_labels
from ..data.parts import group_parts, without_disc
from ..errors import TalkiesError
from ..progress import progress
from .work import Work

_YEAR = re.compile(r"(?<=[ ._(\[])(?:19|20)\d\d(?=[ ._)\]]|$)")
_SMALL_WORDS = {"a", "an", "and", "the", "of", "in", "on", "to"}


def content_of(parts: list[Source]) -> str:
    return fingerprint(*map(content_hash, parts))


def printable(text: str) -> str:
    """A file's name need not be valid Unicode."""
    return text.encode(errors="replace").decode()


def named(id: str) -> Work:
    """With a title and a year from a file's name, such as Alien.1979.1080p or the-secret-garden."""
    stem = PurePosixPath(id := printable(id)).name
    *_, year = None, *_YEAR.finditer(stem)
    title = stem[: year.start()] if year else stem
    words = re.split(r"[\s_]+" if " " in title else r"[._-]+" if title.islower() else r"[._]+", title.strip(" ._([-"))
    if title.islower() and not any(map(str.isdigit, words[0])):
        words = [word if i and word in _SMALL_WORDS else word.capitalize() for i, word in enumerate(words)]
    return Work(id, " ".join(words) or id, int(year[0]) if year else None)


def list_works(folder: Path, library: Path) -> tuple[list[tuple[Work, list[Source]]], list[str]]:
    """Each work with its files, and warnings."""
    if not folder.is_dir():
        raise TalkiesError(f"{folder} is not a folder.")
    inside = library.resolve()
    sources = [source for source in find_sources(folder) if inside not in source.path.resolve().parents]
    entries = read_labels(table, optional=True)[0] if (table := find_label_table(folder)) else []
    matched, unlisted = match_files(entries, sources, folder)
    warnings = [f"no file was found for {entry.names[0]}" for entry, files in matched if not files]
    found = []
    for entry, files in matched:
        if copies := group_parts(files):
            found.append(
                (_listed(entry), parts := max(copies, key=lambda parts: sum(map(_size, parts)) if copies[1:] else 0))
            )
            unlisted += [file for file in files if file not in parts]
    found += _unlisted(unlisted, folder, {work.id.casefold() for work, _ in found})
    if not found:
        raise TalkiesError(f"{folder} has no subtitles or books.")
    for work, parts in progress(found, "Checking", unit="doc", leave=False):
        work.path, work.root, work.content = printable(str(parts[0])), str(folder.resolve()), content_of(parts)
    return found, warnings


def _size(source: Source) -> int:
    return source.path.stat().st_size if source.path.exists() else 0


def _listed(entry: Entry) -> Work:
    work = named(entry.id)
    work.title = next(filter(None, map(entry.details.get, ("title", *NAME_COLUMNS))), work.title)
    if year := re.match(r"\d{4}\b", entry.details.get("year", "")):
        work.year = int(year[0])
    work.labels = entry.labels
    return work


def _unlisted(sources: list[Source], folder: Path, taken: set[str]) -> Iterator[tuple[Work, list[Source]]]:
    """A work's id is its file's stem; where stems clash, its path."""
    films: dict[str, list[Source]] = {}
    for source in dict.fromkeys(sources):
        films.setdefault(without_disc(source.relative_name(folder)), []).append(source)
    copies = [parts for files in films.values() for parts in group_parts(files)]
    stems = [without_disc(parts[0].name.stem) if parts[1:] else parts[0].name.stem for parts in copies]
    uses = Counter([*map(str.casefold, stems), *taken])
    for stem, parts in zip(stems, copies, strict=True):
        work = named(stem)
        if uses[stem.casefold()] > 1:
            work.id = printable(parts[0].relative_name(folder))
            work.id = f"./{work.id}" if work.id.casefold() in taken else work.id
        yield work, parts

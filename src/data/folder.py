"""A folder of subtitles with a `labels.csv`, as a corpus."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path

import pyarrow as pa
import xxhash

from ..errors import TalkiesError, UnreadableError
from .cleaning import Cleaning
from .corpus import Corpus, Finding, assemble, nothing_left
from .files import Source, find_sources
from .labels import Entry, add_extra_labels, find_label_table, ids_of_files, read_labels
from .parts import group_parts, is_disc, read_parts, without_disc
from .stored import store_documents

_LANGUAGE_TAG = re.compile(r"(?:\.(?:[a-z]{2,3}(?:-[a-z]{2})?|english|forced))+$| \(\d\)$")
_IMDB_ID = re.compile(r"tt\d{7,}")


def load_folder(
    path: str | Path,
    cleaning: Cleaning,
    label_column: str | None = None,
    extra_labels: Sequence[str] = (),
    within_labels: Sequence[str] = (),
    ignore_genres: Sequence[str] = (),
    keep_unlabelled: bool = False,
    drop_flagged: bool = False,
    require_labels: bool = True,
) -> Corpus:
    folder = Path(path).expanduser()
    if not folder.is_dir():
        raise TalkiesError(f"{folder} is not a folder.")
    sources = find_sources(folder)
    if table := find_label_table(folder):
        entries, column = read_labels(table, label_column, optional=not require_labels)
        for extra_column in extra_labels:
            add_extra_labels(entries, table, extra_column)
    elif require_labels:
        raise TalkiesError(
            f"{folder} has no labels.csv. Write one, or let `talkies link` do it. "
            "For a Hugging Face dataset, add data=huggingface."
        )
    else:
        entries, column, keep_unlabelled = _an_entry_for_each_film(sources, folder), "", True

    matched, unlisted = match_files(entries, sources, folder)
    ignored = {genre.casefold() for genre in ignore_genres} if column == "genres" else set()
    within = set(map(str.casefold, within_labels))
    findings: list[Finding] = []
    copies: list[tuple[Entry, list[Source]]] = []
    for entry, files in matched:
        if within and not within.issuperset(map(str.casefold, entry.labels)):
            findings.append(Finding("outside", entry.id))
        elif not files:
            findings.append(Finding("missing", entry.names[0]))
        elif entry.labels or keep_unlabelled:
            entry.labels = [label for label in entry.labels if label.casefold() not in ignored]
            copies += [(entry, parts) for parts in group_parts(files)]
        else:
            findings.append(Finding("unlabelled", entry.id))
    findings += [Finding("unlisted", file.relative_name(folder)) for file in unlisted]
    if not copies:
        raise nothing_left(str(folder), findings)

    named = [(entry, " + ".join(part.relative_name(folder) for part in parts)) for entry, parts in copies]
    for (_, parts), (_, name) in zip(copies, named, strict=True):
        if len(parts) > 1 or is_disc(name):
            findings.append(Finding("joined" if len(parts) > 1 else "incomplete", name))
    documents = read_copies([parts for _, parts in copies], cleaning)
    return assemble(documents, named, findings, cleaning, folder.resolve().name, drop_flagged)


def load_every_work(path: str | Path, label_column: str | None = None) -> Corpus:
    """With or without labels."""
    return load_folder(path, Cleaning(), label_column, keep_unlabelled=True, require_labels=False)


def match_files(
    entries: list[Entry], sources: list[Source], folder: Path
) -> tuple[list[tuple[Entry, list[Source]]], list[Source]]:
    """Each work, in order of id, with its files; and the files that no work names."""
    sources = sources + _elsewhere(entries, folder)
    files_by_name = _index(sources, folder)
    matched = [
        (entry, list(dict.fromkeys(file for name in entry.names for file in _look_up(files_by_name, name))))
        for entry in sorted(entries, key=lambda entry: entry.id)
    ]
    listed = {file for _, files in matched for file in files}
    return matched, [source for source in sources if source not in listed]


def read_copies(copies: list[list[Source]], cleaning: Cleaning) -> pa.Table:
    key = [[(part.name.name, content_hash(part)) for part in parts] for parts in copies]
    return store_documents(copies, partial(read_parts, cleaning=cleaning), (key, cleaning))


def content_hash(source: Source) -> str:
    try:
        return xxhash.xxh3_64_hexdigest(source.read())
    except UnreadableError as error:
        return str(error)


def _an_entry_for_each_film(sources: list[Source], folder: Path) -> list[Entry]:
    entries: dict[str, Entry] = {}
    names = [source.relative_name(folder) for source in sources]
    ids = ids_of_files(set(names))
    for name in names:
        entries.setdefault(ids[name], Entry(ids[name], [])).names.append(name)
    return list(entries.values())


def _elsewhere(entries: list[Entry], folder: Path) -> list[Source]:
    """Files outside the folder that the table names by their path."""
    names = {name.replace("\\", "/") for entry in entries for name in entry.names}
    paths = {Path(os.path.abspath(folder / name)) for name in names if name.startswith(("../", "/"))}
    outside = {path for path in paths if not path.is_relative_to(os.path.abspath(folder))}
    files = {file for path in outside for file in (path, *path.parents) if file.is_file()}  # a parent may be a zip
    return [source for file in sorted(files) for source in find_sources(file) if Path(str(source)) in outside]


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name.replace("\\", "/").removeprefix("./").rstrip("/")).casefold()


def _index(sources: list[Source], folder: Path) -> list[dict[str, list[Source]]]:
    """Files by each name that a table might use for them, from the most exact kind of name to the least."""
    tiers: list[dict[str, list[Source]]] = [defaultdict(list) for _ in range(3)]
    for source in sources:
        for tier, names in zip(tiers, _names(source, folder), strict=True):
            for name in names:
                tier[name].append(source)
    return tiers


def _names(source: Source, folder: Path) -> Iterator[set[str]]:
    relative, file = _key(source.relative_name(folder)), _key(source.name.name)
    yield {relative, _key(os.path.abspath(str(source))), _key(f"{folder.name}/{relative}")}
    *folders, name = relative.split("/")
    stem = file.rpartition(".")[0] or file
    bare = without_disc(_LANGUAGE_TAG.sub("", stem))
    yield {name, file, stem, bare, "/".join([*folders, stem]), *_IMDB_ID.findall(bare)}
    paths = accumulate(folders, "{}/{}".format)
    yield {*paths, *folders, *(parent.removesuffix(".zip") for parent in folders)}


def _look_up(tiers: list[dict[str, list[Source]]], name: str) -> list[Source]:
    return next((tier[_key(name)] for tier in tiers if _key(name) in tier), [])

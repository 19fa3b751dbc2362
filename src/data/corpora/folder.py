"""A folder of subtitles with a `labels.csv`, as a corpus."""

from collections.abc import Sequence
from pathlib import Path

from ...errors import TalkiesError, UnreadableError
from ...settings import Location
from ..cache.copies import Copy, read_copies
from ..reading.cleaning import Cleaning
from ..reading.files import Source, find_sources
from ..reading.parts import group_parts, is_disc
from ..tables.file_names import match_files, readable_name
from ..tables.label_columns import Choice
from ..tables.labels import Entry, add_extra_labels, find_label_table, ids_of_files, read_labels
from .corpus import Corpus, Finding, assemble, nothing_left


def load_folder(
    path: Location | Path,
    cleaning: Cleaning,
    label_column: Choice = None,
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
        entries, columns = read_labels(table, label_column, optional=not require_labels)
        for extra_column in extra_labels:
            add_extra_labels(entries, table, extra_column)
    elif require_labels:
        raise TalkiesError(
            f"{folder} has no labels.csv. Write one, or let `talkies link` do it. "
            "For a Hugging Face dataset, add data=huggingface."
        )
    else:
        entries = _an_entry_for_each_film(sources, folder)
        columns = []
        keep_unlabelled = True

    matched, unlisted = match_files(entries, sources, folder)
    ignored = {genre.casefold() for genre in ignore_genres} if columns == ["genres"] else set()
    within = set(map(str.casefold, within_labels))
    findings: list[Finding] = []
    copies: list[tuple[Entry, list[Source]]] = []
    for entry, files in matched:
        if within and not within.issuperset(map(str.casefold, entry.labels)):
            findings.append(Finding("outside", entry.id))
        elif not files:
            findings.append(Finding("missing", entry.names[0]))
        elif entry.is_labelled or keep_unlabelled:
            entry.labels = [label for label in entry.labels if label.casefold() not in ignored]
            copies += [(entry, parts) for parts in group_parts(files)]
        else:
            findings.append(Finding("unlabelled", entry.id))
    findings += [_unlisted(file, folder) for file in unlisted]
    if not copies:
        raise nothing_left(str(folder), findings)

    named = [(entry, readable_name(" + ".join(p.relative_name(folder) for p in parts))) for entry, parts in copies]
    for (_, parts), (_, name) in zip(copies, named, strict=True):
        if len(parts) > 1 or is_disc(name):
            findings.append(Finding("joined" if len(parts) > 1 else "incomplete", name))
    documents = read_copies([Copy.of(parts) for _, parts in copies], cleaning)
    return assemble(documents, named, findings, cleaning, folder.resolve().name, drop_flagged)


def _unlisted(source: Source, folder: Path) -> Finding:
    """One that cannot be opened may be a folder, with files that the table does list."""
    name = readable_name(source.relative_name(folder))
    try:
        source.head(1)
    except UnreadableError as error:
        return Finding("unreadable", name, str(error))
    return Finding("unlisted", name)


def load_every_work(path: str | Path, label_column: str | None = None) -> Corpus:
    """With or without labels."""
    return load_folder(path, Cleaning(), label_column, keep_unlabelled=True, require_labels=False)


def _an_entry_for_each_film(sources: list[Source], folder: Path) -> list[Entry]:
    entries: dict[str, Entry] = {}
    names = [readable_name(source.relative_name(folder)) for source in sources]
    ids = ids_of_files(set(names))
    for name in names:
        entries.setdefault(ids[name], Entry(ids[name], [])).names.append(name)
    return list(entries.values())

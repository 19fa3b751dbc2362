"""Read a corpus's `labels.csv`."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from ..errors import TalkiesError
from .files import TEXT_SUFFIXES
from .parts import without_disc
from .tables import column_name, first_of, read_table

ID_COLUMNS = ("id", "imdb_id", "imdbid", "tconst", "film_id", "movie_id", "imdb")
FILE_COLUMNS = ("file", "filename", "file_name", "path", "file_path")
NAME_COLUMNS = ("name", "title", "film", "movie")  # stand in for an id if there is nothing better
LABEL_COLUMNS = ("labels", "label", "genres", "genre", "tags", "categories", "category", "class")
SPLIT_NAMES = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["val", "valid", "validation", "dev"], "val"),
    **dict.fromkeys(["test", "testing"], "test"),
}
_NO_VALUE = {"", "\\n", "n/a", "#n/a", "nan", "null"}


@dataclass
class Entry:
    """What the table says of one work. Its rows may name several files: discs, or versions."""

    id: str
    labels: list[str]
    split: str | None = None
    names: list[str] = field(default_factory=list)
    extra_labels: list[str] = field(default_factory=list)
    details: dict[str, str] = field(default_factory=dict)  # the cells of its first row, such as title and year


def split_named(name: object, place: str = "") -> str | None:
    """None for a blank. `place` starts the message for a name that is not a split's."""
    if name and str(name).casefold() not in SPLIT_NAMES:
        raise TalkiesError(f"{place}split is {name!r}; use train, val or test.")
    return SPLIT_NAMES.get(str(name).casefold())


def find_label_table(folder: Path) -> Path | None:
    return next((p for p in sorted(folder.iterdir()) if p.name.lower() in {"labels.csv", "labels.tsv"}), None)


def read_labels(path: Path, label_column: str | None = None, optional: bool = False) -> tuple[list[Entry], str]:
    """The table's works, and the name of the column that their labels came from."""
    wanted = (column_name(label_column),) if label_column else LABEL_COLUMNS
    keys = ID_COLUMNS + FILE_COLUMNS + NAME_COLUMNS
    table = read_table(
        path,
        lambda columns: bool(first_of(keys, columns) and (optional or first_of(wanted, columns))),
        f"a column named id, imdb_id or file, and one named {label_column or 'labels or genres'} "
        "(data.label_column chooses another)",
    )
    column, file_column = first_of(wanted, table.columns), first_of(FILE_COLUMNS, table.columns)
    id_column = first_of(ID_COLUMNS, table.columns) or ("" if file_column else first_of(keys, table.columns))
    file_ids = ids_of_files({row[file_column] for row in table.rows.values()} if file_column else set())
    entries: dict[str, tuple[int, Entry]] = {}
    label_lists = split_labels([row[column] if column else "" for row in table.rows.values()])
    for (line, row), labels in zip(table.rows.items(), label_lists, strict=True):
        file, given_id = row[file_column] if file_column else "", row[id_column] if id_column else ""
        if not (file or given_id):
            if labels:
                raise TalkiesError(f"{path}, line {line}: labels without an id or a file name.")
            continue
        new = Entry(
            given_id or file_ids[file], labels, split_named(row.get("split"), f"{path}, line {line}: "), details=row
        )
        first_line, entry = entries.setdefault(new.id.casefold(), (line, new))
        entry.labels, entry.split = entry.labels or new.labels, entry.split or new.split
        if new.labels not in ([], entry.labels) or new.split not in (None, entry.split):
            raise TalkiesError(f"{path}: lines {first_line} and {line} give {new.id} different labels or splits.")
        entry.names.append(file or given_id)
    return [entry for _, entry in entries.values()], column


def add_extra_labels(entries: list[Entry], table: Path, column: str) -> None:
    """From `<column>.csv` beside the label table, or else from that table's own column."""
    beside = table.with_name(f"{column}.csv")
    extra = {
        entry.id.casefold(): entry.labels for entry in read_labels(beside if beside.exists() else table, column)[0]
    }
    for entry in entries:
        entry.extra_labels += extra.get(entry.id.casefold(), [])


def split_labels(cells: list[str]) -> list[list[str]]:
    """Split on the column's separator: `|` if any cell has it, so that labels may hold commas."""
    separator = next((mark for mark in "|;," if any(mark in cell for cell in cells)), "|")
    return unify_spelling(cell.strip("[]").split(separator) for cell in cells)


def unify_spelling(label_lists: Iterable[Iterable[str]]) -> list[list[str]]:
    """Labels that differ in letter case or spacing take their commonest spelling."""
    tidy = [[" ".join(label.split()).strip("'\"") for label in labels] for labels in label_lists]
    counts = Counter(label for labels in tidy for label in labels if label.casefold() not in _NO_VALUE)
    spelling = {label.casefold(): label for label, _ in reversed(counts.most_common())}
    return [sorted({spelling[label.casefold()] for label in labels if label in counts}) for labels in tidy]


def ids_of_files(files: set[str]) -> dict[str, str]:
    """A file's stem, or its path where stems clash. The discs of one film get one id."""
    paths = {file: PurePosixPath(without_disc(file.replace("\\", "/"))) for file in files if file}
    paths = {file: p.with_suffix("") if p.suffix.lower() in TEXT_SUFFIXES else p for file, p in paths.items()}
    stems = Counter(path.name.casefold() for path in set(paths.values()))
    return {file: p.name if stems[p.name.casefold()] == 1 else str(p) for file, p in paths.items()}

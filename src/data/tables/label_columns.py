"""Which of a table's columns hold its labels: one by name, several numbered ones, or a 0/1 column for each label."""

import logging
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from ...errors import TalkiesError
from .label_cells import Labels, Place, flag, is_blank, read_label_cells, unify_spelling
from .table import Table, column_name, is_unnamed

log = logging.getLogger(__name__)

LABEL_COLUMNS = ("labels", "label", "genres", "genre", "tags", "categories", "category", "class")

Choice = str | Sequence[str] | None  # the setting `data.label_column`


@dataclass(frozen=True)
class Columns:
    """A table, a column at a time."""

    source: object
    headers: Mapping[str, str]  # as written, by column name
    size: int
    cells: Callable[[str], Sequence[Any]]
    place: Place
    classes: Mapping[str, Sequence[str]] = field(default_factory=dict)  # of the columns that hold class numbers

    @classmethod
    def of_table(cls, table: Table, source: object) -> "Columns":
        lines = list(table.rows)
        return cls(
            source,
            dict(zip(table.columns, table.header, strict=True)),
            len(lines),
            lambda column: [row[column] for row in table.rows.values()],
            lambda row: f"{source}, line {lines[row]}",
        )


def find_labels(
    columns: Columns, choice: Choice, reserved: Collection[str], optional: bool = False
) -> tuple[list[Labels], list[str]]:
    """Each row's labels, and the columns that they came from. `reserved` columns have another use."""
    if names := named_columns(columns.headers, choice):
        return _read_named(columns, names), names
    others = [name for name in columns.headers if name not in reserved and not is_unnamed(name)]
    if not choice and (names := _flag_columns(columns, others, strict=not optional)):
        return _read_flags(columns, names), names
    if optional and not choice:
        return [None] * columns.size, []
    wanted = choice or "labels or genres, nor one of 0 and 1 for each label"
    raise TalkiesError(
        f"{columns.source} has no column named {wanted}. Set data.label_column to one of {[*columns.headers.values()]}."
    )


def named_columns(names: Collection[str], choice: Choice = None) -> list[str]:
    """The label columns that the header alone shows. Empty for none."""
    if choice:
        wanted = [column_name(name) for name in ([choice] if isinstance(choice, str) else choice)]
        return wanted if set(wanted) <= set(names) else []
    for label in LABEL_COLUMNS:
        if label in names:
            # `genre` may go on in `genre2`.
            return [label, *_numbered(names, label)] if label == "genre" else [label]
    for label in ("label", "genre", "tag", "category"):
        if numbered := _numbered(names, label):
            return numbered
    return []


def _numbered(names: Collection[str], label: str) -> list[str]:
    return [name for name in names if re.fullmatch(rf"{label}_?\d+", name)]


def _flag_columns(columns: Columns, names: Sequence[str], strict: bool) -> list[str]:
    """Those of `names` that hold nothing but yes and no. If `strict`, one that nearly does is an error."""
    found = []
    strays = []
    for name in names:
        filled = {row: cell for row, cell in enumerate(columns.cells(name)) if not is_blank(cell)}
        odd = [row for row, cell in filled.items() if flag(cell) is None]
        if filled and not odd:
            found.append(name)
        elif len(odd) < len(filled) / 2:
            strays.append(f"{columns.place(odd[0])}: {columns.headers[name]} is {filled[odd[0]]!r}")
    if strict and strays:
        raise TalkiesError(
            f"{strays[0]}, among zeros and ones. Mend it, or list the columns of labels: 'data.label_column=[A,B]'."
        )
    if strict and found:
        log.info("Each of these columns is a label: %s", ", ".join(columns.headers[name] for name in found))
    return found


def _read_flags(columns: Columns, names: Sequence[str]) -> list[Labels]:
    label_lists: list[Labels] = []
    for cells in zip(*map(columns.cells, names), strict=True):
        labels = [columns.headers[name] for name, cell in zip(names, cells, strict=True) if flag(cell)]
        label_lists.append(None if all(map(is_blank, cells)) else sorted(labels))
    return label_lists


def _read_named(columns: Columns, names: Sequence[str]) -> list[Labels]:
    if len(names) > 1 and _flag_columns(columns, names, strict=True):
        return _read_flags(columns, names)
    read = [read_label_cells(list(columns.cells(name)), columns.place, columns.classes.get(name, ())) for name in names]
    if len(read) == 1:
        _check_spill(columns, names[0], read[0])
        return read[0]
    merged = ([label for labels in row for label in labels or ()] for row in zip(*read, strict=True))
    return [labels or None for labels in unify_spelling(merged)]


def _check_spill(columns: Columns, name: str, labels: list[Labels]) -> None:
    """A spreadsheet puts the rest of an unquoted `Drama,War` into the next column, which has no name."""
    following = dict(pairwise(columns.headers)).get(name, "")
    if not is_unnamed(following):
        return
    known = {label.casefold() for row in labels for label in row or ()}
    for row, cell in enumerate(columns.cells(following)):
        if str(cell).casefold() in known:
            raise TalkiesError(f"{columns.place(row)}: {cell!r} is in a column with no name. Join labels with |.")

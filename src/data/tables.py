"""Tables as people and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..atomic import atomic_path
from ..errors import TalkiesError, UnreadableError
from .decoding import decode
from .files import Source

_TITLE_ROWS = 30  # how far down the header may be
_FORMULA = re.compile(r"'*[=+\-@\t]")


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: dict[int, dict[str, str]]  # by line number


def column_name(header: str) -> str:
    return re.sub(r"[\s-]+", "_", header.strip("\ufeff\u200b").strip().casefold())


def first_of(wanted: Iterable[str], columns: Collection[str]) -> str:
    """Empty if the table has none of them."""
    return next((name for name in wanted if name in columns), "")


def read_table(path: Path, is_header: Callable[[Collection[str]], bool], expected: str) -> Table:
    """The header is the first row, under any separator, that `is_header` accepts."""
    try:
        text = decode(Source(path).read())
        for delimiter in ",;\t|":
            reader = csv.reader(
                io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=delimiter != "\t"
            )
            for row in reader:
                columns = list(map(column_name, row))
                if is_header(columns):
                    return _read_rows(path, columns, ((reader.line_num, row) for row in reader))
                if reader.line_num > _TITLE_ROWS:
                    break
    except (UnreadableError, csv.Error) as error:
        raise TalkiesError(f"{path}: {error}. It should be a table saved as CSV.") from error
    raise TalkiesError(f"{path}: found no header row with {expected}.")


def _read_rows(path: Path, columns: list[str], lines: Iterable[tuple[int, list[str]]]) -> Table:
    if repeated := [name for name in columns if name and columns.count(name) > 1]:
        raise TalkiesError(f"{path}: two columns are named {repeated[0]!r}.")
    rows = {}
    for line, row in lines:
        cells = [cell.strip() for cell in row]
        if any(cells[len(columns) :]):
            raise TalkiesError(f"{path}, line {line}: more cells than the header has. Join labels with |.")
        if any(cells) and list(map(column_name, cells)) != columns:
            rows[line] = dict.fromkeys(columns, "") | dict(zip(columns, map(from_text, cells), strict=False))
    return Table(columns, rows)


def as_text(cell: object) -> object:
    """Stop a spreadsheet from running a cell as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def from_text(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    rows = list(rows)
    # Excel needs the byte-order mark to show accents; where there are none, other tools are spared it.
    encoding = "utf-8" if repr(rows).isascii() else "utf-8-sig"
    with (
        atomic_path(path) as partial,
        partial.open("w", newline="", encoding=encoding, errors="replace") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(map(as_text, columns))
        writer.writerows([as_text(row.get(name, "")) for name in columns] for row in rows)

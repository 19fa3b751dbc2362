"""Tables as people and spreadsheets save them."""

import csv
import gzip
import io
import json
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest
from pathlib import Path

from ...atomic import atomic_path
from ...errors import TalkiesError, UnreadableError
from ..reading.decoding import decode
from ..reading.files import READ_ERRORS

csv.field_size_limit(2**31 - 1)  # a cell may hold a whole book

_TITLE_ROWS = 30  # how far down the header may be
_FORMULA = re.compile(r"'*[=+\-@\t]")
_UNNAMED = re.compile(r"unnamed:_\d+")
_FENCE = re.compile(r"(?:```|~~~)+ ?\w*")
_RULE = re.compile(r":?-{2,}:?|:-:?|-:")  # under a Markdown table's header
_TOTAL = re.compile(
    r"\**(?:(?:(?:sub|grand)[ -]?)?totals?|sum|count|average|mean|gesamt|summe|totale|totaal|合计|合計)"
    r"(?: ?[:(][ \d]*[a-z]*\)?)?\**",  # `Total: 56 films`, and Markdown's bold
    re.IGNORECASE,
)
_FIGURE = re.compile(r"[\W\d]*(?:(?<=\d )[a-z]+)?|=.*")  # `56`, `56 films`, a dash or a formula

Record = tuple[int, list[str]]  # its first line, and its cells as written


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: dict[int, dict[str, str]]  # by line number
    header: list[str]  # the columns as written
    # For writing it back. `records` has the title, the header and the totals too.
    delimiter: str = ","
    header_line: int = 0
    records: dict[int, list[str]] = field(default_factory=dict)


def column_name(header: str) -> str:
    return re.sub(r"[\s-]+", "_", header.strip("\ufeff\u200b").strip().casefold())


def keyword(cell: object) -> str:
    """A cell that holds one of a few words, however it was typed."""
    return unicodedata.normalize("NFKC", str(cell)).strip().casefold().removesuffix(".")


def is_unnamed(column: str) -> bool:
    return _UNNAMED.fullmatch(column) is not None


def first_of(wanted: Iterable[str], columns: Collection[str]) -> str:
    """Empty if the table has none of them."""
    return next((name for name in wanted if name in columns), "")


def table_format(path: Path) -> str:
    """The suffix, under any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_table(path: Path, is_header: Callable[[Collection[str]], int], expected: str) -> Table:
    """The header is the first row, under any separator, of those that `is_header` rates highest. False or 0 is none."""
    try:
        data = path.read_bytes()
        text = decode(gzip.decompress(data) if path.suffix.lower() == ".gz" else data)
    except (UnreadableError, *READ_ERRORS) as error:
        reason = getattr(error, "strerror", None) or error
        raise TalkiesError(f"{path}: {reason}. It should be a table saved as CSV.") from error
    lines = io.StringIO(f"{text}\n", newline=None).readlines()
    if table_format(path) == ".jsonl":
        table = _read_json_lines(path, lines)
        if not is_header(table.columns):
            raise TalkiesError(f"{path}: its lines need {expected}.")
        return table
    ratings = {
        (delimiter, line): is_header(list(map(column_name, cells)))
        for delimiter in ",;\t|"
        for line, cells in _records(lines[: _TITLE_ROWS + 1], delimiter)
    }
    if not any(ratings.values()):
        raise TalkiesError(f"{path}: found no header row with {expected}.")
    delimiter, header_line = max(ratings, key=ratings.__getitem__)
    return _read_delimited(path, lines, delimiter, header_line)


def _records(lines: Sequence[str], delimiter: str, strict: bool = False) -> Iterator[Record]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=strict)
    line = 1
    for cells in reader:
        yield line, cells
        line = reader.line_num + 1


def _check_quotes(path: Path, lines: Sequence[str], records: Mapping[int, list[str]], delimiter: str) -> None:
    """An unclosed quote swallows the rows after it. Within one line, loose quotes do no harm."""
    for start, stop in pairwise([*records, len(lines) + 1]):
        if any("\n" in cell for cell in records[start]):
            # Spaces after a closing quote are harmless too.
            written = [re.sub(r'" +(?=[,;|\n])', '"', line) for line in lines[start - 1 : stop - 1]]
            try:
                list(_records(written, delimiter, strict=True))
            except csv.Error as error:
                raise TalkiesError(f"{path}, line {start}: a quote is opened and not closed.") from error


def _columns(path: Path, header: Iterable[str]) -> list[str]:
    """A column without a name gets the one that pandas would give it."""
    columns = [column_name(name) or f"unnamed:_{i}" for i, name in enumerate(header)]
    if repeated := [name for name in columns if columns.count(name) > 1 and not is_unnamed(name)]:
        raise TalkiesError(f"{path}: two columns are named {repeated[0]!r}.")
    return columns


def _read_delimited(path: Path, lines: Sequence[str], delimiter: str, header_line: int) -> Table:
    records = dict(_records(lines, delimiter))
    _check_quotes(path, lines, records, delimiter)
    header = [name.strip() for name in records[header_line]]
    columns = _columns(path, header)
    # The bar that closes a Markdown row starts no cell.
    width = len(columns) - (delimiter == "|" and not header[-1])
    rows = {}
    for line, cells in _body(records, header_line):
        if any(cells[width:]):
            raise TalkiesError(
                f"{path}, line {line}: more cells than the header has. "
                f"Join labels with |, and put quotes around a cell that holds {delimiter!r}."
            )
        rows[line] = dict.fromkeys(columns, "") | dict(zip(columns, map(from_text, cells), strict=False))
    return Table(columns, rows, header, delimiter, header_line, records)


def _body(records: Mapping[int, list[str]], header_line: int) -> list[Record]:
    """The rows under the header, without blank ones, repeated headers, Markdown's marks and totals."""
    header = records[header_line]
    fences = {line for line, cells in records.items() if _FENCE.fullmatch("".join(cells).strip())}
    inside = True
    fenced = any(line < header_line for line in fences)
    body = []
    for line, written in records.items():
        if line <= header_line:
            continue
        cells = [cell.rstrip("\0").strip() for cell in written]  # fixed-width exports pad with NUL
        if line in fences:
            inside = not inside if fenced else True  # prose may follow the closing fence
        elif inside and not all(map(_RULE.fullmatch, filter(None, cells))) and not repeats_header(cells, header):
            body.append((line, cells))
    while body and _is_total(body[-1][1]):
        body.pop()
    # Higher up, `sum` or `count` may as well be an entry of a word list.
    return [(line, cells) for line, cells in body if not (_is_total(cells) and "total" in "".join(cells).casefold())]


def repeats_header(cells: list[str], header: list[str]) -> bool:
    pairs = zip_longest(cells, header, fillvalue="")
    return all(column_name(cell) == column_name(name) for cell, name in pairs)


def _is_total(cells: list[str]) -> bool:
    """`Total` and figures. A film of that name has words beside it."""
    first, *rest = filter(None, cells)
    return _TOTAL.fullmatch(first) is not None and all(map(_FIGURE.fullmatch, rest))


def _read_json_lines(path: Path, lines: Iterable[str]) -> Table:
    """Values that are not strings become the JSON that a CSV file would hold."""
    objects = {}
    for line, text in enumerate(lines, 1):
        if not text.strip() or _FENCE.fullmatch(text.strip()):
            continue
        value = None
        with suppress(ValueError, RecursionError):
            value = json.loads(text)
        if not isinstance(value, dict):
            raise TalkiesError(f"{path}, line {line}: not a JSON object.")
        objects[line] = value
    header = list(dict.fromkeys(name for value in objects.values() for name in value))
    columns = _columns(path, header)
    rows = {
        line: {column: _as_cell(value.get(name)) for column, name in zip(columns, header, strict=True)}
        for line, value in objects.items()
    }
    return Table(columns, rows, header)


def _as_cell(value: object) -> str:
    if value is None:
        return ""
    return value.strip() if isinstance(value, str) else json.dumps(value)


def as_text(cell: object) -> object:
    """Stop a spreadsheet from running a cell as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def from_text(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    body = [[as_text(row.get(name, "")) for name in columns] for row in rows]
    write_records(path, [list(map(as_text, columns)), *body])


def write_records(path: Path, records: Sequence[Sequence[object]], delimiter: str = ",") -> None:
    # Excel needs the byte-order mark to show accents; where there are none, other tools are spared it.
    encoding = "utf-8" if repr(records).isascii() else "utf-8-sig"
    with (
        atomic_path(path) as partial,
        partial.open("w", newline="", encoding=encoding, errors="replace") as file,
    ):
        csv.writer(file, delimiter=delimiter).writerows(records)

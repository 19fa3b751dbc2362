"""A table that the user may have edited, to be written back with every cell that we do not change."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ...errors import TalkiesError
from ..tables.table import Table, as_text, read_table, repeats_header, table_format, write_records

Row = dict[str, str]
DELIMITERS = {".csv": ",", ".tsv": "\t"}


def refusal(path: Path, reason: str) -> TalkiesError:
    return TalkiesError(f"{path}: {reason}, or choose another --out. Nothing was changed.")


@dataclass
class Sheet:
    path: Path
    found: Table  # as the user left it
    columns: list[str]
    rows: dict[str, Row] = field(default_factory=dict)  # by file
    lines: dict[str, int] = field(default_factory=dict)  # of the rows in `found`

    @classmethod
    def open(cls, path: Path, our_columns: list[str]) -> "Sheet":
        if not path.exists():
            return cls(path, Table([], {}, [], DELIMITERS[table_format(path)]), list(our_columns))
        expected = "a column named file, so it is not from `talkies link`; choose another --out"
        found = read_table(path, lambda columns: "file" in columns, expected)
        if found.delimiter == "|":
            raise refusal(path, "its cells are parted by |, which joins genres. Save it as CSV")
        sheet = cls(path, found, found.columns + [name for name in our_columns if name not in found.columns])
        for line, row in found.rows.items():
            file = row["file"] or f"line {line}"
            if file in sheet.rows:
                raise refusal(path, f"lines {sheet.lines[file]} and {line} are both for {file}. Merge them")
            sheet.rows[file] = row
            sheet.lines[file] = line
        return sheet

    def save(self, rows: Mapping[str, Row]) -> None:
        """Titles stay above the header, and totals go below the rows."""
        found = self.found
        others = {line: cells for line, cells in found.records.items() if line not in found.rows}
        above = [cells for line, cells in others.items() if line < found.header_line]
        header = found.header + self.columns[len(found.header) :]
        body = [self._cells(row, self.lines.get(file, 0)) for file, row in rows.items()]
        below = [
            cells
            for line, cells in others.items()
            if line > found.header_line and any(cells) and not repeats_header(cells, found.header)
        ]
        write_records(self.path, [*above, header, *body, *below], found.delimiter)

    def _cells(self, row: Row, line: int) -> list[object]:
        """A cell whose value stays is written as it was, be it a formula."""
        values = self.found.rows.get(line, {})
        written = dict(zip(self.found.columns, self.found.records.get(line, ()), strict=False))
        return [
            written[name] if name in written and row.get(name) == values[name] else as_text(row.get(name, ""))
            for name in self.columns
        ]

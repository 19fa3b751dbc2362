"""How commands print: for people, as JSON lines, or as CSV."""

import csv
import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

Paths = Annotated[list[Path], typer.Argument(help="Files, archives or folders.", metavar="PATH...", readable=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object for each input.")]
AsCsv = Annotated[bool, typer.Option("--csv", help="Print a CSV table.")]
Html = Annotated[Path | None, typer.Option("--html", "--out", help="Also write a page with plots to this file.")]

# A subtitle file must not be able to steer the terminal.
_CONTROL_CHARACTERS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)])


class Output:
    def __init__(self, as_json: bool, as_csv: bool, columns: Sequence[str]) -> None:
        if as_json and as_csv:
            raise typer.BadParameter("Choose one of --json and --csv.")
        self.as_json, self.as_csv, self.failed = as_json, as_csv, False
        if as_csv:
            self._write_rows([columns])

    def result(self, record: dict[str, Any], rows: Iterable[Iterable[Any]], lines: Iterable[str]) -> None:
        if self.as_json:
            print(json.dumps(record))
        elif self.as_csv:
            self._write_rows(rows)
        else:
            print("\n".join(lines).translate(_CONTROL_CHARACTERS))

    def warn(self, path: str, messages: Iterable[str]) -> None:
        for message in messages:
            print(f"Warning: {path}: {message}".translate(_CONTROL_CHARACTERS), file=sys.stderr)

    def fail(self, path: str, message: str) -> None:
        print(f"Error: {path}: {message}".translate(_CONTROL_CHARACTERS), file=sys.stderr)
        self.failed = True

    def finish(self) -> None:
        raise typer.Exit(int(self.failed))

    def _write_rows(self, rows: Iterable[Iterable[Any]]) -> None:
        from ..data.tables import as_text

        csv.writer(sys.stdout, lineterminator="\n").writerows(map(as_text, row) for row in rows)


def clock(milliseconds: int) -> str:
    minutes, seconds = divmod(milliseconds // 1000, 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"

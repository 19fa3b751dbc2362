"""How commands print: for people, as JSON lines, or as CSV."""

import csv
import json
import sys
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

import typer

from ..terminal import printable

Paths = Annotated[list[Path], typer.Argument(help="Files, archives or folders.", metavar="PATH...", readable=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object for each input.")]
AsCsv = Annotated[bool, typer.Option("--csv", help="Print a CSV table.")]
Model = Annotated[Path | None, typer.Option(help="An export or its run folder. Default: the shipped model.")]
Device = Annotated[str, typer.Option(help="auto, cpu, cuda or cuda:N, for neural models.")]
Index = Annotated[Path, typer.Option("--index", help="A folder made by `talkies index`.")]
Count = Annotated[int, typer.Option("-k", min=1, help="How many results.")]
ViewWeights = Annotated[str | None, typer.Option(help="Of the views, such as tags=1,style=0.2. Those not named get 0.")]
Html = Annotated[Path | None, typer.Option("--html", "--out", help="Also write a page with plots to this file.")]

_BARS = "▁▂▃▄▅▆▇█"


class Output:
    def __init__(self, as_json: bool, as_csv: bool, columns: Sequence[str]) -> None:
        if as_json and as_csv:
            raise typer.BadParameter("Choose one of --json and --csv.")
        self.as_json = as_json
        self.as_csv = as_csv
        self.failed = False
        if as_csv:
            self._write_rows([columns])

    def result(self, record: dict[str, Any], rows: Iterable[Iterable[Any]], lines: Iterable[str]) -> None:
        if self.as_json:
            print(json.dumps(record))
        elif self.as_csv:
            self._write_rows(rows)
        else:
            print(printable("\n".join(lines)))

    def warn(self, path: str, messages: Iterable[str]) -> None:
        for message in messages:
            note(f"Warning: {path}: {message}")

    def fail(self, path: str, message: str) -> None:
        note(f"Error: {path}: {message}")
        self.failed = True

    def finish(self) -> None:
        raise typer.Exit(int(self.failed))

    def _write_rows(self, rows: Iterable[Iterable[Any]]) -> None:
        from ..data.tables.table import as_text

        writer = csv.writer(sys.stdout, lineterminator="\n")
        for row in rows:
            cells = (printable(cell) if isinstance(cell, str) else cell for cell in row)
            writer.writerow(map(as_text, cells))


def note(message: str) -> None:
    """A line for people, on standard error."""
    print(printable(message), file=sys.stderr)


def clock(milliseconds: int) -> str:
    minutes, seconds = divmod(milliseconds // 1000, 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def sparkline(values: Sequence[float], width: int, scale: Sequence[float]) -> str:
    """Bars that run from the least of `scale` to its greatest. Values are averaged or repeated to fill the width."""
    if not values:
        return ""
    low = min(scale)
    span = max(scale) - min(scale) or 1
    edges = [i * len(values) // width for i in range(width + 1)]
    means = (sum(values[start:end]) / (end - start) if end > start else values[start] for start, end in pairwise(edges))
    return "".join(_BARS[min(int((mean - low) / span * len(_BARS)), len(_BARS) - 1)] for mean in means)

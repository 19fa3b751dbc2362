"""Write `labels.csv` and `review.csv`, keeping whatever the user has changed in either."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from ...atomic import atomic_path
from ...errors import TalkiesError, check_format
from ..tables import Table, read_table, write_table
from .catalogue import Film, films_by_id
from .matching import Match
from .queries import Item

LABEL_COLUMNS = ["file", "imdb_id", "title", "year", "runtime", "genres"]
REVIEW_COLUMNS = [
    "file",
    "status",
    "decision",
    "imdb_id",
    "title",
    "year",
    "confidence",
    "doubt",
    "alternatives",
]
STATUSES = [
    "doubtful",
    "unmatched",
    "unreadable",
    "rejected",
    "confirmed",
    "linked",
]  # as sorted for the reader
STATE_FORMAT = 1
_IN_TRAINING = {"linked", "confirmed"}
_YES = {"yes", "y", "ok", "x", "true", "1", "confirm", "confirmed"}
_NO = {"no", "n", "false", "0", "none", "reject", "rejected", "skip"}


@dataclass
class _Sheet:
    """A table as the user left it."""

    path: Path
    columns: list[str]
    rows: dict[str, dict[str, str]] = field(default_factory=dict)  # by file

    def load(self) -> "_Sheet":
        if self.path.exists():
            expected = "a column named file, so it is not from `talkies link`; choose another --out"
            table: Table = read_table(self.path, lambda columns: "file" in columns, expected)
            self.columns = list(dict.fromkeys(filter(None, self.columns + table.columns)))
            self.rows = {row["file"] or f"line {line}": row for line, row in table.rows.items()}
        return self


def write_tables(out: Path, catalogue: pa.Table, items: Sequence[Item], matches: Sequence[Match]) -> Counter[str]:
    """Returns how many files have each status. `out` is a folder, or the label table's own path."""
    labels_path = out if out.suffix.lower() == ".csv" else out / "labels.csv"
    folder, prefix = labels_path.parent, "" if labels_path.name == "labels.csv" else f"{labels_path.stem}."
    labels = _Sheet(labels_path, LABEL_COLUMNS).load()
    review = _Sheet(folder / f"{prefix}review.csv", REVIEW_COLUMNS).load()
    # What the last run wrote. A cell that differs from it is the user's.
    state_path = folder / f".{prefix}link.json"
    written = _last_written(state_path) if state_path.exists() else {}

    found = {
        file: (item, match)
        for item, match in zip(items, matches, strict=True)
        for file in [source.relative_name(folder) for source in item.sources] or [item.name]
    }
    decisions = {file: _decision(file, labels, review, written.get(file, {})) for file in [*review.rows, *found]}
    chosen = films_by_id(catalogue, set(decisions.values()))
    for file, decision in decisions.items():
        if file in found:
            item, match = found[file]
            status, film, notes = _status(item, match), match.film, _notes(item, match)
        elif decision:  # a file from an earlier run, outside this one's input
            status, film, notes = "unmatched", None, {}
        else:
            continue
        if decision == "no":
            status = "rejected"
        elif decision:
            status, film = "confirmed", chosen.get(decision, Film(decision, "", "", "", None, None, ""))
            if decision not in chosen:
                notes["doubt"] = "not a film in the catalogue; type its genres into labels.csv"
        cells = {name: str(getattr(film, name, None) or "") for name in LABEL_COLUMNS[1:]} | {"file": file}
        review.rows[file] = review.rows.get(file, {}) | cells | notes | {"status": status, "decision": decision}
        if row := _label_row(labels.rows.pop(file, {}), written.get(file, {}), cells, status):
            labels.rows[file] = row
        written[file] = cells | {"status": status}

    def place(row: dict[str, str]) -> tuple[int, str]:
        return STATUSES.index(row["status"]) if row.get("status") in STATUSES else 0, row["file"]

    write_table(review.path, review.columns, sorted(review.rows.values(), key=place))
    write_table(labels.path, labels.columns, sorted(_in_agreement(labels, written), key=lambda row: row["file"]))
    with atomic_path(state_path) as partial:
        partial.write_text(json.dumps({"format_version": STATE_FORMAT, "files": written}))
    return Counter(review.rows[file]["status"] for file in found)


def _last_written(path: Path) -> dict[str, dict[str, str]]:
    try:
        state = json.loads(path.read_bytes())
        check_format(path, state["format_version"], STATE_FORMAT)
        return state["files"]
    except (ValueError, KeyError, TypeError) as error:
        raise TalkiesError(f"{path} is damaged. Delete it, and every row of labels.csv counts as your own.") from error


def _status(item: Item, match: Match) -> str:
    if item.error:
        return "unreadable"
    if not match.film:
        return "unmatched"
    return "doubtful" if match.doubt else "linked"


def _notes(item: Item, match: Match) -> dict[str, str]:
    alternatives = "; ".join(map(str, match.alternatives)) if match.doubt else ""
    return {"confidence": f"{match.confidence:.2f}", "doubt": item.error or match.doubt, "alternatives": alternatives}


def _label_row(found: dict[str, str], last: dict[str, str], cells: dict[str, str], status: str) -> dict[str, str]:
    """A file's new row in `labels.csv`, from the one found there and the one last written. Empty for none."""
    was_ours = last.get("status") in _IN_TRAINING
    typed = {name: cell for name, cell in found.items() if cell and not (was_ours and cell == last.get(name))}
    if status not in _IN_TRAINING:
        return found if typed and status != "rejected" else {}  # the user may label a file that has no match
    if was_ours and last["imdb_id"] != cells["imdb_id"]:
        typed = {name: cell for name, cell in typed.items() if name not in cells or name == "genres"}
    return cells | typed | {"imdb_id": cells["imdb_id"]}


def _decision(file: str, labels: _Sheet, review: _Sheet, last: dict[str, str]) -> str:
    """An IMDb id, `no`, or empty where the user has said nothing. An edit outranks an older decision."""
    row, label_row = review.rows.get(file), labels.rows.get(file)
    was_id, was_status = last.get("imdb_id", ""), last.get("status", "")
    if label_row and label_row.get("imdb_id") and label_row["imdb_id"] != was_id:
        return _imdb_id(label_row["imdb_id"], labels.path, file)
    if row is None:
        return ""
    answer, shown = row.get("decision", "").lower(), row.get("imdb_id", "")
    if (status := row.get("status", "").lower()) != was_status and status in _YES | _NO:
        answer = status
    deleted = was_status in _IN_TRAINING and label_row is None and labels.path.exists()
    if last and shown != was_id and (answer in {"", was_id} or was_status == "rejected"):
        answer = shown or "no"
    elif deleted and answer in {"", was_id}:
        answer = "no"
    elif label_row and not answer and was_status not in {"linked", ""}:  # the user added the row
        answer = label_row.get("imdb_id", "")
    if answer in _NO:
        return "no"
    return _imdb_id(shown if answer in _YES else answer, review.path, file) if answer else ""


def _imdb_id(cell: str, path: Path, file: str) -> str:
    if match := re.search(r"tt\d{7,}", cell.lower()):  # a pasted address will do
        return match[0]
    raise TalkiesError(f"{path}: for {file}, {cell!r} is not an IMDb id. Type an id, yes or no. Nothing was changed.")


def _in_agreement(labels: _Sheet, written: dict[str, dict[str, str]]) -> list[dict[str, str]]:
    """Genres that the user edited for one file of a film hold for its other files too."""
    edited = {
        row.get("imdb_id"): row["genres"]
        for file, row in labels.rows.items()
        if row.get("imdb_id") and file in written and row.get("genres", "") != written[file]["genres"]
    }
    return [row | {"genres": edited.get(row.get("imdb_id"), row.get("genres", ""))} for row in labels.rows.values()]

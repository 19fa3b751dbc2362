"""Write `labels.csv` and `review.csv`, keeping whatever the user has changed in either."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from ...atomic import atomic_path
from ...errors import TalkiesError, check_format
from ..tables.file_names import match_files, readable_name
from ..tables.label_cells import split_labels
from ..tables.label_columns import Columns, find_labels, named_columns
from ..tables.labels import KEY_COLUMNS, Entry, label_tables
from .catalogue import Film, films_by_id
from .matching import Match
from .queries import Item
from .sheets import DELIMITERS, Row, Sheet, refusal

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


def write_tables(out: Path, catalogue: pa.Table, items: Sequence[Item], matches: Sequence[Match]) -> Counter[str]:
    """Returns how many files have each status. `out` is a folder, or the label table's own path."""
    labels_path = _labels_path(out)
    folder = labels_path.parent
    prefix = "" if labels_path.stem.lower() == "labels" else f"{labels_path.stem}."
    labels = Sheet.open(labels_path, LABEL_COLUMNS)
    review = Sheet.open(folder / f"{prefix}review.csv", REVIEW_COLUMNS)
    # What the last run wrote. A cell that differs from it is the user's.
    state_path = folder / f".{prefix}link.json"
    written = _last_written(state_path) if state_path.exists() else {}
    if not written and review.rows and not set(REVIEW_COLUMNS) <= set(review.found.columns):
        raise refusal(review.path, "it is not from `talkies link`. Rename it")

    found = {
        file: (item, match)
        for item, match in zip(items, matches, strict=True)
        for file in [readable_name(source.relative_name(folder)) for source in item.sources] or [item.name]
    }
    listed = _listed_otherwise(labels, items)
    decisions = {
        file: _decision(file, labels, review, written.get(file, {}))
        for file in [*review.rows, *found]
        if file not in listed
    }
    chosen = films_by_id(catalogue, set(decisions.values()))
    for file, decision in decisions.items():
        if file in found:
            item, match = found[file]
            status = _status(item, match)
            film = match.film
            notes = _notes(item, match)
        elif decision:  # a file from an earlier run, outside this one's input
            status = "unmatched"
            film = None
            notes = {}
        else:
            continue
        if decision == "no":
            status = "rejected"
        elif decision:
            status = "confirmed"
            film = chosen.get(decision, Film(decision, "", "", "", None, None, ""))
            if decision not in chosen:
                notes["doubt"] = "not a film in the catalogue; type its genres into labels.csv"
        cells = {name: str(getattr(film, name, None) or "") for name in LABEL_COLUMNS[1:]} | {"file": file}
        review.rows[file] = review.rows.get(file, {}) | cells | notes | {"status": status, "decision": decision}
        if row := _label_row(labels.rows.get(file, {}), written.get(file, {}), cells, status):
            labels.rows[file] = row
        else:
            _set_aside(file, labels, review, written.get(file, {}))
        written[file] = cells | {"status": status}

    _share_genres(labels, written)
    _check_meaning(labels)

    review.save(dict(sorted(review.rows.items(), key=lambda item: (_rank(item[1]), item[0]))))
    # An order of the user's own stays.
    was_sorted = list(labels.lines) == sorted(labels.lines)
    labels.save(dict(sorted(labels.rows.items())) if was_sorted else labels.rows)
    with atomic_path(state_path) as partial:
        partial.write_text(json.dumps({"format_version": STATE_FORMAT, "files": written}))
    return Counter("listed already" if file in listed else review.rows[file]["status"] for file in found)


def _labels_path(out: Path) -> Path:
    """Training reads one label table in a folder, so a second must not be put beside it."""
    is_table = out.suffix.lower() in DELIMITERS
    if is_table and out.stem.lower() != "labels":
        return out
    tables = label_tables(out.parent if is_table else out)
    path = out if is_table else next((t for t in tables if t.suffix.lower() in DELIMITERS), out / "labels.csv")
    if others := [table for table in tables if table != path]:
        raise refusal(others[0], f"training would not know whether to read this or {path.name}. Move it")
    return path


def _listed_otherwise(labels: Sheet, items: Sequence[Item]) -> set[str]:
    """Files that a row of the user's names in another way, as by their stem. They need no row of ours."""
    folder = labels.path.parent
    entries = [Entry(file, [], names=[file]) for file in labels.rows]
    matched, _ = match_files(entries, [source for item in items for source in item.sources], folder)
    files = {readable_name(source.relative_name(folder)) for _, sources in matched for source in sources}
    return files - labels.rows.keys()


def _rank(row: Row) -> int:
    return STATUSES.index(row["status"]) if row.get("status") in STATUSES else 0


def _set_aside(file: str, labels: Sheet, review: Sheet, last: Row) -> None:
    """Take a file's row out of the label table. What the user typed there moves to its row for review."""
    for name, cell in labels.rows.pop(file, {}).items():
        if cell and name != "file" and cell != last.get(name):
            column = f"your_{name}"
            review.rows[file][column] = cell
            if column not in review.columns:
                review.columns.append(column)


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
    elif was_ours:  # to empty a cell is an edit too
        typed |= {name: "" for name, cell in found.items() if not cell and last.get(name)}
    return cells | typed | {"imdb_id": cells["imdb_id"]}


def _decision(file: str, labels: Sheet, review: Sheet, last: dict[str, str]) -> str:
    """An IMDb id, `no`, or empty where the user has said nothing. An edit outranks an older decision."""
    row = review.rows.get(file)
    label_row = labels.rows.get(file)
    was_id = last.get("imdb_id", "")
    was_status = last.get("status", "")
    if label_row and label_row.get("imdb_id") and label_row["imdb_id"] != was_id:
        return _imdb_id(label_row["imdb_id"], labels.path, file)
    if row is None:
        return ""
    answer = row.get("decision", "").lower()
    shown = row.get("imdb_id", "")
    status = row.get("status", "").lower()
    if status != was_status and status in _YES | _NO:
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


def _share_genres(labels: Sheet, written: dict[str, Row]) -> None:
    """Genres that the user gave one file of a film hold for its other files too."""
    rows = {file: row for file, row in labels.rows.items() if row.get("imdb_id") and row.get("genres")}
    ours = {file for file, row in rows.items() if row["genres"] == written.get(file, {}).get("genres")}
    edited: dict[str, str] = {}  # a file for each film
    for file, row in rows.items():
        if file not in ours:
            first = edited.setdefault(row["imdb_id"], file)
            mine, other = split_labels([row["genres"], rows[first]["genres"]])
            if mine != other:
                raise refusal(labels.path, f"{first} and {file} are one film with different genres. Make them agree")
    for file in ours:
        if source := edited.get(rows[file]["imdb_id"]):
            labels.rows[file] = rows[file] | {"genres": rows[source]["genres"]}
            written[file]["genres"] = rows[source]["genres"]


def _check_meaning(labels: Sheet) -> None:
    """Our column and our rows must not change how training reads the user's."""
    found = labels.found
    before, columns = find_labels(Columns.of_table(found, labels.path), None, KEY_COLUMNS, optional=True)
    if any(before) and columns != named_columns(labels.columns):
        reason = f"IMDb's genres would take the place of your labels in {columns[0]!r}. Put those under genres"
        raise refusal(labels.path, reason)
    if columns != ["genres"]:
        return
    old = [row["genres"] for row in found.rows.values()]
    new = [row.get("genres", "") for row in labels.rows.values()]
    for line, was, now in zip(found.rows, before, split_labels(old + new), strict=False):
        if len(was or ()) != len(now):
            raise refusal(labels.path, f"IMDb's genres are joined by |, and those on line {line} are not. Join them so")

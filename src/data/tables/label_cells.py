"""What the cells of a label column mean: joined names, lists, dicts or multi-hot vectors."""

import ast
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from ...errors import TalkiesError
from .table import keyword

# None where the cell says nothing. An empty list, from a vector of zeros, says that no label applies.
Labels = list[str] | None
Place = Callable[[int], str]  # names a row, for a message

_NO_VALUE = {"", "\\n", "n/a", "#n/a", "nan", "<na>", "null", "(no genres listed)"}
_FLAGS = {
    **dict.fromkeys(["1", "true", "t", "yes", "y", "x", "✓", "✔", "wahr", "vrai", "verdadero"], True),
    **dict.fromkeys(["0", "false", "f", "no", "n", "-", "falsch", "faux", "falso"], False),
}
_BITS = re.compile(r"[01](?:[\s,;|]+[01])+")
_NUMBER = re.compile(r"-?\d+(?:\.\d*)?(?:e[-+]?\d+)?|true|false", re.IGNORECASE)
_BRACKETED = re.compile(r"[\[{].*[\]}]|\(.*\)", re.DOTALL)
# As numpy, torch and R print a list.
_CONSTRUCTOR = re.compile(r"(?:array|tensor)\((\[.*\])(?:,\s*dtype=\S+)?\)|c(\(.*\))", re.DOTALL)
_NUMPY_SCALAR = re.compile(r"np\.\w+\(([^()]*)\)")
_ITEM_AND_GAP = re.compile(r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\})(\s+(?=['"{]))?""")


def is_blank(value: object) -> bool:
    return value is None or str(value).strip().casefold() in _NO_VALUE


def flag(value: object) -> bool | None:
    """None if it is neither a yes nor a no."""
    text = keyword(value)
    if text in _FLAGS:
        return _FLAGS[text]
    try:
        return {0.0: False, 1.0: True}.get(float(text.replace(",", ".")))
    except ValueError:
        return None


def split_labels(cells: Sequence[object], place: Place = lambda row: f"Row {row + 1}") -> list[list[str]]:
    return [labels or [] for labels in read_label_cells(cells, place)]


def read_label_cells(cells: Sequence[object], place: Place, classes: Sequence[str] = ()) -> list[Labels]:
    """`classes` names the numbers in the cells, as a `ClassLabel` does."""
    values = [_parsed(cell) if isinstance(cell, str) else cell for cell in cells]
    # `|` if any cell has it, so that labels may hold commas.
    joined = [value for value in values if isinstance(value, str)]
    separator = next((mark for mark in "|;," if any(mark in value for value in joined)), "|")
    lists = []
    for row, value in enumerate(values):
        try:
            lists.append(_items(value.split(separator) if isinstance(value, str) else value))
        except ValueError as error:
            raise TalkiesError(f"{place(row)}: {error}.") from error
    if width := _vector_width(lists, place):
        # Classes such as `no` and `yes` name a vector's values, and not its places.
        named = len(classes) == width and all(flag(name) is None for name in classes)
        names = list(classes) if named else list(map(str, range(width)))
        return [sorted(n for n, bit in zip(names, bits, strict=True) if flag(bit)) if bits else None for bits in lists]
    if classes:  # -1 is how datasets hide the labels of a test split
        lists = [[classes[int(item)] for item in items if int(item) >= 0] for items in lists]
    return [labels or None for labels in unify_spelling(lists)]


def listed_items(cell: str) -> list[str]:
    """The items of a list that was saved as a string, in their order."""
    return _items(_parsed(cell))


def unify_spelling(label_lists: Iterable[Iterable[str]]) -> list[list[str]]:
    """Labels that differ in letter case, spacing or a final full stop take their commonest spelling."""
    tidy = [[" ".join(label.split()).strip("'\"") for label in labels] for labels in label_lists]
    counts = Counter(label for labels in tidy for label in labels if not is_blank(label))
    spelling = {keyword(label): label for label, _ in reversed(counts.most_common())}
    return [sorted({spelling[keyword(label)] for label in labels if label in counts}) for labels in tidy]


def _parsed(cell: str) -> Any:
    """The list or dict that a cell spells in JSON or Python. Else its text, without the brackets of a list."""
    cell = cell.strip()
    if _BITS.fullmatch(cell):
        return re.findall("[01]", cell)
    if call := _CONSTRUCTOR.fullmatch(cell):
        cell = call[1] or call[2]
    if not _BRACKETED.fullmatch(cell):
        return cell
    cell = _NUMPY_SCALAR.sub(r"\1", cell)
    numbers = cell[1:-1].replace(",", " ").replace(";", " ").split()
    if all(map(_NUMBER.fullmatch, numbers)):
        return numbers
    # numpy prints no commas, and Python would read ['Drama' 'War'] as one string.
    with_commas = _ITEM_AND_GAP.sub(lambda found: f"{found[1]}," if found[2] else found[1], cell)
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            return parse(with_commas)
    return cell if cell.startswith("(") else cell[1:-1]


def _items(value: Any) -> list[str]:
    if isinstance(value, dict):
        return _items(_named_in(value))
    if isinstance(value, list | tuple | set):
        return [item for part in value for item in _items(part)]
    if is_blank(value):
        return []
    text = str(value).strip()
    if "\n" in text:
        raise ValueError("a label runs over several lines. Close its quote, or join labels with |")
    if re.match(r"""\[?\{\W*\w+\W*:|\[[^\]]*$""", text):
        raise ValueError(f"cannot read the list that starts with {text[:40]!r}")
    return [re.sub(r"^(\d+)\.0*$", r"\1", text)]  # pandas makes whole numbers floats where one is missing


def _named_in(value: dict[Any, Any]) -> Any:
    """`{"id": 18, "name": "Drama"}`, or `{"Drama": true, "War": false}`."""
    by_key = {str(key).casefold(): item for key, item in value.items()}
    for key in ("name", "label", "genre", "tag"):
        if key in by_key:
            return by_key[key]
    if "id" in by_key or any(flag(item) is None and not is_blank(item) for item in value.values()):
        raise ValueError(f"a label with the keys {', '.join(by_key)} needs one called name")
    return [key for key, item in value.items() if flag(item)]


def _vector_width(lists: list[list[str]], place: Place) -> int:
    """The length of the multi-hot vectors, or 0 if the lists hold names or numbers of classes."""
    filled = {row: items for row, items in enumerate(lists) if items}
    if not filled or not all(_NUMBER.fullmatch(item) for items in filled.values() for item in items):
        return 0
    width = Counter(map(len, filled.values())).most_common(1)[0][0]
    odd = [row for row, items in filled.items() if len(items) != width or None in map(flag, items)]
    if width > 1 and not odd:
        return width
    # No list of classes names one twice, or has fractions.
    like_vectors = sum(len(set(items)) < len(items) or "." in "".join(items) for items in filled.values())
    if width > 1 and like_vectors > len(filled) / 2:
        raise TalkiesError(f"{place(odd[0])}: the labels should be a vector of {width} zeros and ones.")
    return 0

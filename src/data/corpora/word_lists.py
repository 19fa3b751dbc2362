"""Words with a class each: first names with a gender, or words with a CEFR level."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

from ...errors import TalkiesError
from ...settings import Location
from ..tables.labels import split_named
from ..tables.table import first_of, read_table
from .levels import LEVEL_OF_CEFR

_WORD_COLUMNS = ("name", "word")
_CLASS_COLUMNS = ("gender", "level", "label", "class")


@dataclass
class WordList:
    words: list[str]
    classes: list[str]
    splits: list[str | None]  # as the table marks them
    source: str


def load_word_list(path: Location) -> WordList:
    file = Path(path).expanduser()
    table = read_table(
        file,
        lambda names: all(first_of(wanted, names) for wanted in (_WORD_COLUMNS, _CLASS_COLUMNS)),
        "a column named name or word, and one named gender, level or label",
    )
    word = first_of(_WORD_COLUMNS, table.columns)
    kind = first_of(_CLASS_COLUMNS, table.columns)
    if empty := [line for line, row in table.rows.items() if not (row[word] and row[kind])]:
        raise TalkiesError(f"{file}, line {empty[0]}: {word} and {kind} are both needed.")
    typed = (unicodedata.normalize("NFKC", row[kind]).casefold().rstrip(".") for row in table.rows.values())
    classes = [LEVEL_OF_CEFR.get(name, name) for name in typed]
    if len(set(classes)) < 2:
        raise TalkiesError(f"{file} needs at least two classes.")
    words = [" ".join(row[word].split()) for row in table.rows.values()]
    splits = [split_named(row.get("split"), f"{file}, line {line}: ") for line, row in table.rows.items()]
    return WordList(words, classes, splits, file.name)

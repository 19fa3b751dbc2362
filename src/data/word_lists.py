"""Words with a class each: first names with a gender, or words with a CEFR level."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

from ..errors import TalkiesError
from .labels import split_named
from .levels import LEVEL_OF_CEFR
from .tables import first_of, read_table

_WORD_COLUMNS, _CLASS_COLUMNS = ("name", "word"), ("gender", "level", "label", "class")


@dataclass
class WordList:
    words: list[str]
    classes: list[str]
    splits: list[str | None]  # as the table marks them
    source: str


@dataclass
class WordListLoader:
    path: str

    def load(self) -> WordList:
        path = Path(self.path).expanduser()
        table = read_table(
            path,
            lambda names: all(first_of(wanted, names) for wanted in (_WORD_COLUMNS, _CLASS_COLUMNS)),
            "a column named name or word, and one named gender, level or label",
        )
        word, kind = (first_of(wanted, table.columns) for wanted in (_WORD_COLUMNS, _CLASS_COLUMNS))
        if empty := [line for line, row in table.rows.items() if not (row[word] and row[kind])]:
            raise TalkiesError(f"{path}, line {empty[0]}: {word} and {kind} are both needed.")
        typed = (unicodedata.normalize("NFKC", row[kind]).casefold().rstrip(".") for row in table.rows.values())
        classes = [LEVEL_OF_CEFR.get(name, name) for name in typed]
        if len(set(classes)) < 2:
            raise TalkiesError(f"{path} needs at least two classes.")
        words = [" ".join(row[word].split()) for row in table.rows.values()]
        splits = [split_named(row.get("split"), f"{path}, line {line}: ") for line, row in table.rows.items()]
        return WordList(words, classes, splits, path.name)

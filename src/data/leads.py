"""Works with the name and the gender of their lead."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import TalkiesError
from .folder import load_every_work
from .labels import FILE_COLUMNS, ID_COLUMNS
from .stored import StoredTexts
from .tables import first_of, read_table

GENDERS = ("female", "male", "mixed", "unknown")
_KEYS, _NAMES = ID_COLUMNS + FILE_COLUMNS, ("lead", "top_speaker")


@dataclass
class LeadCorpus:
    ids: list[str]
    groups: list[str]  # near-duplicates share one
    texts: StoredTexts
    names: list[str]
    genders: list[str]
    source: str


@dataclass
class LeadLoader:
    path: str
    table: str

    def load(self) -> LeadCorpus:
        path = Path(self.table).expanduser()
        table = read_table(
            path,
            lambda names: not set(names).isdisjoint(_KEYS) and any({n, f"{n}_gender"} <= set(names) for n in _NAMES),
            "a column named id, imdb_id or file, and the columns lead and lead_gender",
        )
        key, name = (first_of(wanted, table.columns) for wanted in (_KEYS, _NAMES))
        corpus = load_every_work(self.path)
        rows_by_id = {name.casefold(): row for row, e in enumerate(corpus.entries) for name in (*e.names, e.id)}
        found = {}
        for line, cells in table.rows.items():
            if (gender := cells[f"{name}_gender"].casefold()) not in GENDERS:
                raise TalkiesError(f"{path}, line {line}: the gender is {gender!r}; use {', '.join(GENDERS)}.")
            if (row := rows_by_id.get(cells[key].casefold())) is not None:
                found[row] = cells[name], gender
        if not found:
            raise TalkiesError(f"{path} names no work in {self.path}.")
        rows = sorted(found)
        ids, groups = ([corpus.entries[row].id for row in some] for some in (rows, corpus.groups[rows]))
        names, genders = map(list, zip(*map(found.__getitem__, rows), strict=True))
        return LeadCorpus(
            ids, groups, corpus.texts.select(np.array(rows)), names, genders, f"{corpus.source}, {path.name}"
        )

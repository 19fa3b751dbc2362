"""A corpus of works with what people said of them: tags and one-line plots."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import TalkiesError
from .corpus import Corpus
from .folder import load_every_work
from .label_cells import split_labels
from .labels import ID_COLUMNS
from .splits import rows_by_side
from .tables import first_of, read_table


@dataclass
class DescribedCorpus:
    corpus: Corpus
    rows: dict[str, np.ndarray]  # of each side
    tags: list[list[str]]  # empty where a work has none
    plots: list[str]  # likewise
    other_plots: list[str]  # of works outside the corpus

    def having(self, what: str, side: str) -> np.ndarray:
        rows = np.array([row for row in self.rows[side] if getattr(self, what)[row]], int)
        if len(rows) < 2:
            raise TalkiesError(f"Fewer than two {side} works have {what}: see {what}.csv in the docs on data.")
        return rows


@dataclass
class DescribedLoader:
    path: str
    other_plots: str | None
    val_share: float
    test_share: float

    def load(self) -> DescribedCorpus:
        folder = Path(self.path).expanduser()
        corpus = load_every_work(folder)
        corpus.log_findings()
        ids = [entry.id.casefold() for entry in corpus.entries]

        def cells(file: str, column: str) -> list[str]:
            """From a table of their own, or else from a column of the label table."""
            if not (folder / file).exists():
                return [entry.details.get(column, "") for entry in corpus.entries]
            by_id = read_column(folder / file, column)
            return [by_id.get(id, "") for id in ids]

        others = read_column(Path(self.other_plots).expanduser(), "plot") if self.other_plots else {}
        for id in ids:
            others.pop(id, None)
        rows = rows_by_side(corpus.splits(self.val_share, self.test_share), needed=["test"])
        tags = split_labels(cells("tags.csv", "tags"))
        return DescribedCorpus(corpus, rows, tags, cells("plots.csv", "plot"), list(others.values()))


def read_column(path: Path, column: str) -> dict[str, str]:
    """By id, in lower case."""
    table = read_table(
        path, lambda names: column in names and not set(names).isdisjoint(ID_COLUMNS), f"id and {column}"
    )
    key = first_of(ID_COLUMNS, table.columns)
    return {row[key].casefold(): row[column] for row in table.rows.values()}

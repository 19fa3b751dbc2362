"""Search a library, with filters."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.corpora.levels import LEVELS
from ..data.texts import Row
from ..errors import TalkiesError
from ..models.hybrid_search.predictor import SearchPredictor
from ..models.hybrid_search.ranking import Ranker
from .snapshot import Snapshot
from .work import Work

LEADS = {"heroine": "female", "hero": "male", "female": "female", "male": "male", "mixed": "mixed"}
_MAX_PASSAGE = 1200  # characters


@dataclass(frozen=True)
class Passage:
    text: str
    first_unit: int
    start_ms: int | None
    chapter: str | None


@dataclass(frozen=True)
class Hit:
    work: Work
    score: float
    passage: Passage


def _genre_key(genre: str) -> str:
    return "".join(filter(str.isalnum, genre.casefold())).replace("sciencefiction", "scifi")


@dataclass
class Searcher:
    snapshot: Snapshot
    model: SearchPredictor

    def search(self, query: str, k: int, lead: str | None, level: str | None, genre: str | None) -> list[Hit]:
        if k < 1:
            raise TalkiesError("k must be 1 or more.")
        if not query.strip():
            raise TalkiesError("The query is empty.")
        ranked = Ranker(self.model, self.snapshot.search, self._row).rank(query, k, self.allowed(lead, level, genre))
        works = [self.snapshot.works[row] for row in ranked.works]
        found = zip(works, ranked.scores.tolist(), ranked.passages.tolist(), strict=True)
        return [Hit(work, score, self._passage(work, *units)) for work, score, units in found]

    def allowed(self, lead: str | None, level: str | None, genre: str | None) -> np.ndarray:
        allowed = np.ones(len(self.snapshot.works), bool)
        if lead:
            gender = LEADS.get(lead.strip().casefold())
            if gender is None:
                raise TalkiesError(f"The lead is {lead!r}; choose from {', '.join(LEADS)}.")
            allowed &= self._traits[0] == gender
        if level:
            name = level.strip().casefold().removesuffix("s")
            if name not in LEVELS:
                raise TalkiesError(f"The level is {level!r}; choose from {', '.join(LEVELS)}.")
            allowed &= self._traits[1] == name
        if genre:
            rows = [some for name, some in self.genres.items() if _genre_key(name) == _genre_key(genre)]
            if not rows:
                raise TalkiesError(f"No work has the genre {genre!r}. The index has: {', '.join(sorted(self.genres))}.")
            allowed &= np.bincount(np.concatenate(rows), minlength=len(allowed)) > 0
        return allowed

    @cached_property
    def _traits(self) -> np.ndarray:
        return np.array([(work.lead_gender, work.level or "") for work in self.snapshot.works]).T

    @cached_property
    def genres(self) -> dict[str, list[int]]:
        """The rows of each: by a work's given labels if it has any, else by those predicted."""
        rows: dict[str, list[int]] = {}
        for row, work in enumerate(self.snapshot.works):
            for genre in work.genres:
                rows.setdefault(genre, []).append(row)
        return rows

    def _row(self, work: int) -> Row:
        return self.snapshot.store.row(self.snapshot.works[work].content, self.model.step.name)

    def _passage(self, work: Work, first: int, end: int) -> Passage:
        document = self.snapshot.store.document(work.content)
        text = " ".join(document.units[first : end if end > 0 else None])[:_MAX_PASSAGE]
        return Passage(text, first, document.start_ms[first] if document.start_ms else None, document.chapter_at(first))

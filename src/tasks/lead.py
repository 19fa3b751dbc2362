"""The task of telling who leads a work, and that character's gender."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data.leads import LeadCorpus
from ..data.splits import hashed_folds, rows_to_score
from ..errors import TalkiesError
from ..features.mentions import TITLES
from ..models.lead.finder import LeadFinder
from ..models.lead.verdict import NARRATOR, Lead
from ..models.protocols import Run
from ..progress import progress
from .result import Result, Task
from .scoring import Columns, as_columns


def same_person(true: str, found: str | None) -> bool:
    """The names share a word that is not a title. `unnamed ...` is the narrator, and `various` is no one."""
    words, given = (set(re.findall(r"[\w-]+", name.casefold())) - {*TITLES, "the"} for name in (true, found or ""))
    if "unnamed" in words or words == {"various"}:
        return found == (NARRATOR if "unnamed" in words else None)
    return not words.isdisjoint(given)


@dataclass
class LeadTask(Task):
    folds: int
    name = "lead"

    def run(self, data: LeadCorpus, model: Any, run: Run) -> Result:
        """Films, by cross-validation. The export is fitted to all that are not held out."""
        folds = hashed_folds(data.groups, data.splits, self.folds)
        reader = model.reader(run)
        films = []
        for row in progress(range(len(data.ids)), "Reading", unit="film"):
            if not (document := data.texts.document(row)).start_ms:
                raise TalkiesError(f"{data.ids[row]} is a book. Books are judged by rules: use score=EXPORT for them.")
            films.append(reader.read_film(document))
        genders = np.array(data.genders)
        leads: dict[int, Lead] = {}

        marks = [
            np.array([same_person(name, " ".join(character.aliases)) for character in film.cast], bool)
            for name, film in zip(data.names, films, strict=True)
        ]

        def fitted(usable: np.ndarray) -> LeadFinder:
            rows = np.flatnonzero(usable & np.isin(genders, ["female", "male"]))
            return model.fit(
                reader, [films[row] for row in rows], [marks[row] for row in rows], genders[rows] == "female"
            )

        for held in folds.tests:
            finder = fitted(folds.train & ~held)
            leads |= {row: finder.film_lead(films[row]) for row in np.flatnonzero(held).tolist()}
        result = self._result(data, dict(sorted(leads.items())))
        result.predictor = exported = fitted(folds.train)
        if val := np.flatnonzero(folds.val).tolist():
            result.sides["val"] = _table(data, {row: exported.film_lead(films[row]) for row in val})
        result.data |= folds.sizes
        result.remarks["Folds"] = len(folds.tests)
        result.learnt_from = sorted(data.texts.select(np.flatnonzero(folds.train)).digests)
        return result

    def score(self, data: LeadCorpus, predictor: LeadFinder, learnt_from: set[str]) -> Result:
        digests = data.texts.digests
        if not (rows := [row for row in rows_to_score(data.splits).tolist() if digests[row] not in learnt_from]):
            raise TalkiesError("The model learnt from every one of these works.")
        return self._result(data, {row: predictor.find(data.texts.document(row)) for row in progress(rows, "Reading")})

    def _result(self, data: LeadCorpus, leads: dict[int, Lead]) -> Result:
        test = _table(data, leads)
        commonest = np.full(len(leads), Counter(test["true"]).most_common(1)[0][0], object)
        both = int(test["name_right"] @ (test["true"] == test["predicted"]))
        remarks = {"Name right": int(test["name_right"].sum()), "Name and gender right": both}
        sizes = {"source": data.source, "test": len(leads)}
        return Result({"test": test}, {"the commonest gender": test | {"predicted": commonest}}, sizes, remarks=remarks)


def _table(data: LeadCorpus, leads: dict[int, Lead]) -> Columns:
    rows = [
        {
            "id": data.ids[row],
            "true": data.genders[row],
            "predicted": lead.gender,
            "true_name": data.names[row],
            "predicted_name": lead.name or "",
            "name_right": same_person(data.names[row], lead.name),
        }
        for row, lead in leads.items()
    ]
    return as_columns(rows)

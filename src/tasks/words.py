"""The task of classifying single words, by cross-validation."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data.splits import hashed_folds
from ..data.word_lists import WordList
from ..errors import TalkiesError
from ..models.protocols import Run
from .result import Result, Task
from .scoring import take


@dataclass
class WordTask(Task):
    folds: int
    name = "words"

    def run(self, data: WordList, model: Any, run: Run) -> Result:
        """A word that is listed twice stays in one fold. The export is fitted to all that is not held out."""
        words = np.array(data.words, object)
        true = np.array(data.classes, object)
        folds = hashed_folds([word.casefold() for word in data.words], data.splits, self.folds)
        predicted = np.empty_like(true)
        commonest = np.empty_like(true)

        def fit_and_answer(train: np.ndarray, held: np.ndarray) -> Any:
            if len(set(true[train])) < 2:
                raise TalkiesError("The words to learn from need at least two classes, in every fold.")
            classifier = model.fit(words[train].tolist(), true[train].tolist(), run)
            if held.any():
                predicted[held] = np.array(classifier.classes)[classifier.chances(words[held]).argmax(1)]
                commonest[held] = Counter(true[train]).most_common(1)[0][0]
            return classifier

        for held in folds.tests:
            fit_and_answer(folds.train & ~held, held)
        exported = fit_and_answer(folds.train, folds.val)

        answers = {"id": words, "true": true, "predicted": predicted}
        sides = {side: take(answers, rows) for side, rows in folds.scored.items()}
        baselines = {"the commonest class": sides["test"] | {"predicted": commonest[folds.scored["test"]]}}
        remarks = {"Folds": len(folds.tests), "Most informative": run.notes.pop("informative", [])}
        return Result(sides, baselines, {"source": data.source, **folds.sizes}, exported, remarks=remarks)

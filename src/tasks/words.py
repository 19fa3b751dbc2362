"""The task of classifying single words, by cross-validation."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data.splits import hashed_folds
from ..data.word_lists import WordList
from ..models.protocols import Run
from .result import Result, Task


@dataclass
class WordTask(Task):
    folds: int
    name = "words"

    def run(self, data: WordList, model: Any, run: Run) -> Result:
        """A word that is listed twice stays in one fold. The export is fitted to the whole list."""
        words, true = np.array(data.words, object), np.array(data.classes, object)
        predicted, commonest = np.empty_like(true), np.empty_like(true)
        for held in hashed_folds([word.casefold() for word in data.words], self.folds):
            classifier = model.fit(words[~held].tolist(), true[~held].tolist(), run)
            predicted[held] = np.array(classifier.classes)[classifier.chances(words[held]).argmax(1)]
            commonest[held] = Counter(true[~held]).most_common(1)[0][0]
        test = {"id": words, "true": true, "predicted": predicted}
        sizes = {"source": data.source, "train": len(words), "test": len(words)}
        result = Result({"test": test}, {"the commonest class": test | {"predicted": commonest}}, sizes)
        result.predictor = model.fit(data.words, data.classes, run)
        result.remarks = {"Folds": self.folds, "Most informative": run.notes.pop("informative", [])}
        return result

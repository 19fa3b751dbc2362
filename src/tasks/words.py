"""The task of classifying single words."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ..data.corpora.splits import Items, Split
from ..data.corpora.word_lists import WordList
from ..data.fingerprints import text_digest
from ..errors import TalkiesError
from ..models.letters.predictor import LetterClassifier
from ..models.problems.words import WordProblem
from ..models.protocols import Model, Run
from .scoring import Columns
from .task import Fitted, Result, Task


@dataclass(kw_only=True)
class WordTask(Task):
    name = "words"
    problem_type = WordProblem
    tunes = False

    def items(self, data: WordList) -> Items:
        """A word that is listed twice stays on one side."""
        keys = [word.casefold() for word in data.words]
        return Items(data.source, data.words, list(map(text_digest, keys)), keys, data.splits)

    def problem(self, data: WordList, split: Split) -> WordProblem:
        classes = [data.classes[row] for row in split.train]
        if len(set(classes)) < 2:
            raise TalkiesError("The words to learn from need at least two classes, in every fold.")
        return WordProblem([data.words[row] for row in split.train], classes)

    def tune(self, model: Model, predictor: LetterClassifier, data: WordList, split: Split, run: Run) -> Fitted:
        val = _table(predictor, data, split.val) if len(split.val) else None
        return self.fitted(predictor, val, remarks={"Most informative": run.notes.pop("informative", [])})

    def test(self, fitted: Fitted, data: WordList, split: Split) -> Result:
        test = _table(fitted.predictor, data, split.test)
        known = split.train if len(split.train) else split.test
        [(commonest, _)] = Counter(data.classes[row] for row in known).most_common(1)
        baseline = test | {"predicted": np.full(len(split.test), commonest, object)}
        return Result({"test": test}, {"the commonest class": baseline})


def _table(classifier: LetterClassifier, data: WordList, rows: np.ndarray) -> Columns:
    words = [data.words[row] for row in rows]
    predicted = np.array(classifier.classes, object)[classifier.probs(words).argmax(1)]
    return {"id": np.array(words, object), "true": np.array(data.classes, object)[rows], "predicted": predicted}

"""Open information extraction, scored by the rules of CaRB (Bhardwaj et al. 2019)."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data.corpora.propositions import Proposition, PropositionCorpus, Sentence
from ..data.corpora.splits import Items, Split
from ..data.fingerprints import text_digest
from ..errors import TalkiesError
from ..models.problems.propositions import Extractor, TaggingProblem
from .scoring import Columns, as_columns
from .task import Fitted, Result, Task

_SAYING = ("said", "told", "added", "adds", "says")  # whose two arguments may come in either order
_BEING = {"is", "am", "are", "was", "were", "been", "being"}


def match(gold: Proposition, found: Proposition) -> tuple[float, float]:
    """Precision and recall in words, over the relation, the first argument, and all the others as one."""

    def slots(proposition: Proposition) -> list[list[str]]:
        parts = [proposition.relation, *proposition.arguments[:1]]
        if len(proposition.arguments) > 1:
            parts.append(" ".join(proposition.arguments[1:]))
        return [part.split() for part in parts]

    def overlap(gold_slots: list[list[str]], found_slots: list[list[str]]) -> tuple[float, float]:
        shared = [(Counter(a) & Counter(b)).total() for a, b in zip(gold_slots, found_slots, strict=False)]
        has_extra_be = found_slots[0].count("be") > gold_slots[0].count("be")
        if has_extra_be and not _BEING.isdisjoint(gold_slots[0]):  # "be" matches any of its forms
            shared[0] += 1
        if not shared[0] or len(found_slots) < len(gold_slots):
            return 0.0, 0.0
        precision = sum(shared) / sum(map(len, found_slots[: len(gold_slots)]))
        recall = sum(shared) / sum(map(len, gold_slots))
        return precision, recall

    gold_slots = slots(gold)
    found_slots = slots(found)
    orders = [found_slots]
    if any(verb in gold.relation for verb in _SAYING):
        orders.append([found_slots[0], *reversed(found_slots[1:])])
    return max(overlap(gold_slots, order) for order in orders)


def sentence_scores(gold: list[Proposition], found: list[Proposition]) -> dict[str, float]:
    """For recall a found proposition may serve many true ones; for precision they are paired off, best first."""
    table = np.array([[match(a, b) for b in found] for a in gold]).reshape(len(gold), len(found), 2)
    precisions = table[..., 0].copy()
    total = 0.0
    for _ in range(min(precisions.shape)):
        row, column = np.unravel_index(precisions.argmax(), precisions.shape)
        total += precisions[row, column]
        precisions[row] = precisions[:, column] = -1
    recall = table[..., 1].max(1, initial=0).sum()
    return {"precision_sum": total, "extracted": len(found), "recall_sum": recall, "gold": len(gold)}


@dataclass(kw_only=True)
class PropositionTask(Task):
    name = "propositions"
    problem_type = TaggingProblem

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.folds:
            raise TalkiesError(
                "task.folds does not apply to propositions: training and test are annotated differently."
            )

    def items(self, data: PropositionCorpus) -> Items:
        """The test sentences come first."""
        sides: dict[str, Any] = {"test": data.gold["test"], "val": data.gold["val"], "train": data.tagged}
        sentences = [" ".join(sentence) for side in sides.values() for sentence in side]
        marks = [name for name, side in sides.items() for _ in side]
        own_groups = np.arange(len(marks))  # the loader has taken held-out sentences out of training
        return Items(data.source, sentences, list(map(text_digest, sentences)), own_groups, marks)

    def problem(self, data: PropositionCorpus, split: Split) -> TaggingProblem:
        def validate(tagger: Extractor) -> dict[str, float]:
            return self.validated(self.scoring.measure(self._tuned(data, tagger)[1]))

        return TaggingProblem(data.tagged, validate)

    def test(self, fitted: Fitted, data: PropositionCorpus, split: Split) -> Result:
        """The threshold is not part of an export, so it is tuned here."""
        threshold, val = self._tuned(data, fitted.predictor)
        every = list(data.gold["test"].items())
        gold = dict(every[row] for row in split.test)
        test = _table(gold, fitted.predictor.propositions(list(gold)), threshold)
        halves = [[Proposition(" ".join(words[1:2]), (words[0], " ".join(words[2:])))] for words in gold]
        baselines = {"the second word as the relation": _table(gold, halves, 0)}
        return Result({"val": val, "test": test}, baselines, {"Least confidence, chosen on validation": threshold})

    def _tuned(self, data: PropositionCorpus, tagger: Extractor) -> tuple[float, Columns]:
        gold = data.gold["val"]
        found = tagger.propositions(list(gold))
        confidences = [0, *(proposition.confidence for some in found for proposition in some)]
        thresholds = np.percentile(confidences, range(0, 50, 8)).tolist()
        tables = {threshold: _table(gold, found, threshold) for threshold in thresholds}
        return max(tables.items(), key=lambda item: self.scoring.measure(item[1])[self.metric])


def _table(gold: dict[Sentence, list[Proposition]], found: list[list[Proposition]], threshold: float) -> Columns:
    rows = []
    for (sentence, true), propositions in zip(gold.items(), found, strict=True):
        kept = [proposition for proposition in propositions if proposition.confidence >= threshold]
        shown = " | ".join("; ".join([p.arguments[0], p.relation, *p.arguments[1:]]) for p in kept)
        rows.append({"id": " ".join(sentence), **sentence_scores(true, kept), "propositions": shown})
    return as_columns(rows)

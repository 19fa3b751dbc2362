"""The task of predicting a set of labels for each document."""

import logging
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data.corpus import Corpus
from ..data.splits import SPLITS, assign_splits
from ..errors import TalkiesError, check_choice
from ..inference.export import Manifest
from ..models.protocols import LabelProblem, Predictor
from .label_metrics import report, summary, tune_thresholds

log = logging.getLogger(__name__)

MAIN_METRICS = ("map", "micro_f1", "macro_f1")
MAX_LABELS = 5000
_MOST_WORDS_ASKED = 300


@dataclass(frozen=True)
class Split:
    """A corpus with its labels as a matrix, and the rows of each side."""

    corpus: Corpus
    labels: list[str]
    truth: np.ndarray  # bool [works, labels]
    rows: dict[str, np.ndarray]


@dataclass(frozen=True)
class Predictions:
    ids: list[str]
    labels: list[str]
    probabilities: np.ndarray
    chosen: np.ndarray
    truth: np.ndarray


@dataclass
class LabelTask:
    """`conf/task/labels.yaml` explains the settings."""

    metric: str
    thresholds: str
    val_share: float
    test_share: float
    split_seed: int
    bootstrap: int

    def __post_init__(self) -> None:
        check_choice("task.metric", self.metric, MAIN_METRICS)
        check_choice("task.thresholds", self.thresholds, ["global", "per_label"])

    def split(self, corpus: Corpus) -> Split:
        labels = sorted({label for entry in corpus.entries for label in entry.labels})
        if not 0 < len(labels) <= MAX_LABELS:
            raise TalkiesError(f"The corpus has {len(labels)} labels; 1 to {MAX_LABELS} can be learnt.")
        truth = _truth(corpus, labels)
        shares = {"val": self.val_share, "test": self.test_share}
        sides = assign_splits([entry.split for entry in corpus.entries], truth, corpus.groups, shares, self.split_seed)
        if dropped := [entry.id for entry, side in zip(corpus.entries, sides, strict=True) if side == "dropped"]:
            log.warning("%d left out, as their near-duplicates are held out: %s", len(dropped), ", ".join(dropped))
        rows = {name: np.flatnonzero(sides == name) for name in SPLITS}
        for name, consequence in (
            ("train", "they cannot be learnt"),
            ("test", "macro averages leave them out"),
        ):
            if absent := [label for label, seen in zip(labels, truth[rows[name]].sum(0), strict=True) if not seen]:
                log.warning("No %s document has the labels %s: %s.", name, ", ".join(absent), consequence)
        return Split(corpus, labels, truth, rows)

    def split_for_scoring(self, corpus: Corpus, labels: list[str]) -> Split:
        """The corpus's test split if it names one, else all of it, under a trained model's labels."""
        found = {label.casefold(): label for entry in corpus.entries for label in entry.labels}
        unknown = sorted(found[name] for name in found.keys() - {label.casefold() for label in labels})
        if len(unknown) == len(found):
            raise TalkiesError(f"The corpus has none of the model's labels ({', '.join(labels)}).")
        if unknown:
            log.warning("Not scored, since the model does not know them: %s", ", ".join(unknown))
        given = np.array([entry.split == "test" for entry in corpus.entries])
        return Split(corpus, labels, _truth(corpus, labels), {"test": np.flatnonzero(given | ~given.any())})

    def problem(self, split: Split) -> LabelProblem:
        """All that a model may see: the training set, and the score of its answers on validation."""
        train, val = split.rows["train"], split.rows["val"]

        def validate(probabilities: np.ndarray) -> dict[str, float]:
            chosen = _checked(probabilities) >= tune_thresholds(probabilities, split.truth[val], self.thresholds)
            scores = summary(probabilities, chosen, split.truth[val])
            return {"score": scores[self.metric], **{name: scores[name] for name in MAIN_METRICS}}

        texts = split.corpus.texts
        return LabelProblem(split.labels, texts.select(train), split.truth[train], texts.select(val), validate)

    def finish(self, split: Split, predictor: Predictor) -> tuple[Manifest, dict[str, Predictions]]:
        """Tune the thresholds on validation, and answer for validation and test."""
        corpus, val = split.corpus, split.rows["val"]
        probabilities = _checked(predictor.predict(corpus.texts.select(val)))
        thresholds = tune_thresholds(probabilities, split.truth[val], self.thresholds).tolist()
        # A model that learnt from plots may judge a paragraph; one that learnt from films may not.
        min_words = min(_MOST_WORDS_ASKED, int(np.percentile(corpus.words[split.rows["train"]], 5)) // 4)
        manifest = Manifest(predictor.kind, split.labels, thresholds, corpus.language, min_words, corpus.cleaning)
        return manifest, {
            "val": _decide(split, "val", probabilities, manifest),
            **self.test(split, predictor, manifest),
        }

    def test(self, split: Split, predictor: Predictor, manifest: Manifest) -> dict[str, Predictions]:
        probabilities = _checked(predictor.predict(split.corpus.texts.select(split.rows["test"])))
        return {"test": _decide(split, "test", probabilities, manifest)}

    def score(self, predictions: Predictions, with_intervals: bool) -> dict[str, Any]:
        resamples = self.bootstrap * with_intervals
        return report(predictions.probabilities, predictions.chosen, predictions.truth, predictions.labels, resamples)

    def prior_scores(self, split: Split) -> dict[str, float]:
        """The trivial baseline on test. With no training side it is given the test set's own shares."""
        train, val, test = (split.truth[split.rows.get(name, split.rows["test"])] for name in SPLITS)
        thresholds = tune_thresholds(np.tile(train.mean(0), (len(val), 1)), val, self.thresholds)
        probabilities = np.tile(train.mean(0), (len(test), 1))
        return summary(probabilities, probabilities >= thresholds, test)


def _truth(corpus: Corpus, labels: list[str]) -> np.ndarray:
    column = {label.casefold(): i for i, label in enumerate(labels)}
    truth = np.zeros((len(corpus.entries), len(labels)), bool)
    for row, entry in zip(truth, corpus.entries, strict=True):
        row[[column[label.casefold()] for label in entry.labels if label.casefold() in column]] = True
    return truth


def _decide(split: Split, side: str, probabilities: np.ndarray, manifest: Manifest) -> Predictions:
    rows = split.rows[side]
    ids = [split.corpus.entries[row].id for row in rows]
    return Predictions(ids, split.labels, probabilities, probabilities >= manifest.thresholds, split.truth[rows])


def _checked(probabilities: np.ndarray) -> np.ndarray:
    if not np.isfinite(probabilities).all():
        raise TalkiesError("The model predicts NaN. Lower trainer.lr, or set trainer.precision=fp32.")
    return probabilities

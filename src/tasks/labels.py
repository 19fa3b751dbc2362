"""The task of predicting a set of labels for each document."""

import logging
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..data.corpus import Corpus
from ..errors import TalkiesError, check_choice
from ..inference.export import Manifest
from ..models.calibration import fit_platt, logit
from ..models.protocols import LabelModel, LabelProblem, Predictor, Run
from .label_metrics import report, summary
from .label_splits import Split, cross_validation, held_out, label_matrix
from .predictions import Predictions
from .scoring import finite
from .thresholds import RULES, tune_thresholds

log = logging.getLogger(__name__)

MAIN_METRICS = ("map", "micro_f1", "macro_f1")
_MOST_WORDS_ASKED = 300
_FEW_TEST_DOCUMENTS = 30


@dataclass(frozen=True)
class Outcome:
    split: Split
    predictor: Predictor
    manifest: Manifest
    learnt_from: list[str]  # digests of the texts
    predictions: dict[str, Predictions]  # val, test, and on test the extra labels and the prior


@dataclass
class LabelTask:
    """`conf/task/labels.yaml` explains the settings."""

    metric: str
    thresholds: str
    folds: int | None
    refit: bool
    val_share: float
    test_share: float
    split_seed: int
    min_extra_documents: int
    bootstrap: int

    def __post_init__(self) -> None:
        check_choice("task.metric", self.metric, MAIN_METRICS)
        check_choice("task.thresholds", self.thresholds, [*RULES, "model"])

    def splits(self, corpus: Corpus) -> list[Split]:
        if not self.folds:
            return [held_out(corpus, {"val": self.val_share, "test": self.test_share}, self.split_seed)]
        if not self.val_share and self.thresholds != "model":
            raise TalkiesError("Thresholds are tuned on validation: task.val_share must be above 0.")
        return cross_validation(corpus, self.folds, self.val_share, self.split_seed)

    def run(self, model: LabelModel, split: Split, run: Run) -> Outcome | None:
        """Fit, tune on validation, and answer for test. Processes other than the main one only help to fit."""
        train, texts = split.rows["train"], split.corpus.texts
        problem = self.problem(split, train, split.rows.get("val"))
        predictor = model.fit(problem, run)
        if not run.is_main:
            return None
        if problem.held_back and not run.inherited.isdisjoint(problem.held_back.digests):
            log.warning("An earlier run that this builds on learnt from validation documents, which flatters it there.")
        manifest, predictions = self._tune(split, predictor)
        if self.refit and "val" in split.rows:
            train = np.union1d(train, split.rows["val"])
            predictor = model.fit(self.problem(split, train, None), replace(run, folder=run.folder / "refit"))
            manifest = replace(manifest, extra_labels=list(getattr(predictor, "extra_labels", ())))
        test = split.rows["test"]
        if run.inherited and (seen := np.isin(texts.select(test).digests, list(run.inherited))).any():
            log.warning(
                "%d test documents are not scored: an earlier run that this builds on learnt from them.", seen.sum()
            )
            if seen.all():
                raise TalkiesError("No test document is left that the earlier run did not learn from.")
            split = replace(split, rows=split.rows | {"test": test[~seen]})
        learnt_from = sorted({*texts.select(train).digests, *run.inherited})
        return Outcome(split, predictor, manifest, learnt_from, predictions | self.test(split, predictor, manifest))

    def test(self, split: Split, predictor: Predictor, manifest: Manifest) -> dict[str, Predictions]:
        rows, n = split.rows["test"], len(split.labels)
        probabilities, chosen = manifest.answer(predictor, split.corpus.texts.select(rows))
        test = Predictions(
            _ids(split, rows), split.labels, finite(probabilities[:, :n]), chosen[:, :n], split.truth[rows]
        )
        predictions = {"test": test, "prior": self._prior(split, test)}
        if (extra_truth := _extra_truth(split, rows, manifest.extra_labels)).any():
            predictions["extra"] = Predictions(
                test.ids, manifest.extra_labels, probabilities[:, n:], chosen[:, n:], extra_truth
            )
        return predictions

    def score(self, predictions: dict[str, Predictions]) -> dict[str, dict[str, Any]]:
        if (n := len(predictions["test"].ids)) < _FEW_TEST_DOCUMENTS:
            log.warning("The test set has only %d document(s), so its scores say little.", n)
        resamples = self.bootstrap * (n > 1)  # one document's interval would have no width
        return {name: report(answers, resamples * (name == "test")) for name, answers in predictions.items()}

    def problem(self, split: Split, train: np.ndarray, val: np.ndarray | None) -> LabelProblem:
        """All that a model may see: the training set, and the score of its answers on validation."""

        def validate(probabilities: np.ndarray) -> dict[str, float]:
            truth = split.truth[val]
            scores = summary(
                probabilities, finite(probabilities) >= self._thresholds(split, probabilities, truth), truth
            )
            return {"score": scores[self.metric], **{name: scores[name] for name in MAIN_METRICS}}

        corpus = split.corpus
        counts = Counter(label for row in train for label in corpus.entries[row].extra_labels)
        extra = sorted(label for label, n in counts.items() if n >= self.min_extra_documents)
        return LabelProblem(
            labels=split.labels,
            texts=corpus.texts.select(train),
            truth=split.truth[train],
            extra_labels=extra,
            extra_truth=_extra_truth(split, train, extra),
            cleaning=corpus.cleaning,
            held_back=None if val is None else corpus.texts.select(val),
            validate=validate,
        )

    def _tune(self, split: Split, predictor: Predictor) -> tuple[Manifest, dict[str, Predictions]]:
        corpus, n = split.corpus, len(split.labels)
        # A model that learnt from plots may judge a paragraph; one that learnt from films may not.
        min_words = min(_MOST_WORDS_ASKED, int(np.percentile(corpus.words[split.rows["train"]], 5)) // 4)
        languages = corpus.languages_of(split.rows["train"])
        manifest = Manifest("labels", predictor.kind, split.labels, languages, min_words, corpus.cleaning)
        manifest = replace(manifest, extra_labels=list(getattr(predictor, "extra_labels", ())))
        if "val" not in split.rows:
            return manifest, {}
        val, truth = split.rows["val"], split.truth[split.rows["val"]]
        probabilities, chosen = manifest.answer(predictor, corpus.texts.select(val))
        if self.thresholds != "model":
            manifest = replace(
                manifest, calibration=fit_platt(logit(finite(probabilities[:, :n])).ravel(), truth.ravel())
            )
            if (extra_truth := _extra_truth(split, val, manifest.extra_labels)).any():
                manifest = replace(
                    manifest, extra_threshold=float(tune_thresholds(probabilities[:, n:], extra_truth, "global")[0])
                )
            probabilities = manifest.calibrate(probabilities[:, :n])
            manifest = replace(manifest, thresholds=self._thresholds(split, probabilities, truth).tolist())
            chosen = probabilities >= manifest.thresholds
        return manifest, {
            "val": Predictions(_ids(split, val), split.labels, probabilities[:, :n], chosen[:, :n], truth)
        }

    def _thresholds(self, split: Split, probabilities: np.ndarray, truth: np.ndarray) -> np.ndarray:
        if self.thresholds == "model":
            return np.full(truth.shape[1], 0.5)
        shares = split.truth[split.rows["train"]].mean(0)
        return tune_thresholds(probabilities, truth, self.thresholds, shares)

    def _prior(self, split: Split, test: Predictions) -> Predictions:
        """The trivial baseline. A side that the split lacks is stood in for by the one before it, or by test."""
        train = split.truth[split.rows.get("train", split.rows["test"])]
        val = split.truth[split.rows["val"]] if "val" in split.rows else train
        thresholds = tune_thresholds(np.tile(train.mean(0), (len(val), 1)), val, "global")
        probabilities = np.tile(train.mean(0), (len(test.ids), 1))
        return replace(test, probabilities=probabilities, chosen=probabilities >= thresholds)


def _ids(split: Split, rows: np.ndarray) -> list[str]:
    return [split.corpus.entries[row].id for row in rows]


def _extra_truth(split: Split, rows: np.ndarray, labels: list[str]) -> np.ndarray:
    return label_matrix([split.corpus.entries[row].extra_labels for row in rows], labels)

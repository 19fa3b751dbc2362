"""The task of predicting a set of labels for each document."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..data.corpus import Corpus
from ..data.splits import assign_folds
from ..errors import TalkiesError, check_choice
from ..inference.export import Manifest
from ..models.calibration import rescaled
from ..models.protocols import LabelModel, LabelProblem, Predictor, Run
from .label_metrics import report, summary
from .label_splits import Split, cross_validation, held_out, label_matrix
from .label_tuning import FOLDS, MIN_TEXTS, PLAIN_THRESHOLD, choose_thresholds, is_ample, tune
from .predictions import Predictions
from .scoring import finite
from .thresholds import RULES, tune_thresholds

log = logging.getLogger(__name__)

MAIN_METRICS = ("map", "micro_f1", "macro_f1")
_MOST_WORDS_ASKED = 300
_FEW_TEST_DOCUMENTS = 30
_MOST_CROSS_VALIDATED = 500  # texts; with that many, no more folds are fitted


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
        manifest, predictions = self._tune(model, split, predictor, run)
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
        missed = label_matrix([split.corpus.entries[row].labels for row in rows], split.test_only_labels)
        predictions = {
            "test": test.with_missed(split.test_only_labels, missed),
            "prior": self._prior(split, test).with_missed(split.test_only_labels, missed),
        }
        if (extra_truth := _extra_truth(split, rows, manifest.extra_labels)).any():
            predictions["extra"] = Predictions(
                test.ids, manifest.extra_labels, probabilities[:, n:], chosen[:, n:], extra_truth
            )
        return predictions

    def score(self, predictions: dict[str, Predictions]) -> dict[str, dict[str, Any]]:
        if (n := len(predictions["test"].ids)) < _FEW_TEST_DOCUMENTS:
            log.warning("The test set has only %d document(s), so its scores say little.", n)
        return {name: report(answers, self.bootstrap if name == "test" else 0) for name, answers in predictions.items()}

    def problem(self, split: Split, train: np.ndarray, val: np.ndarray | None) -> LabelProblem:
        """All that a model may see: the training set, and the score of its answers on validation."""

        def validate(probs: np.ndarray) -> dict[str, float]:
            truth = split.truth[val]
            thresholds: np.ndarray | float = PLAIN_THRESHOLD
            if self.thresholds != "model":
                thresholds = tune_thresholds(probs, truth, self.thresholds, _priors(split))
            scores = summary(probs, finite(probs) >= thresholds, truth)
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

    def _tune(
        self, model: LabelModel, split: Split, predictor: Predictor, run: Run
    ) -> tuple[Manifest, dict[str, Predictions]]:
        corpus, n = split.corpus, len(split.labels)
        # A model that learnt from plots may judge a paragraph; one that learnt from films may not.
        min_words = min(_MOST_WORDS_ASKED, int(np.percentile(corpus.words[split.rows["train"]], 5)) // 4)
        languages = corpus.languages_of(split.rows["train"])
        manifest = Manifest("labels", predictor.kind, split.labels, languages, min_words, corpus.cleaning)
        manifest = replace(manifest, extra_labels=list(getattr(predictor, "extra_labels", ())))
        val = split.val
        truth = split.truth[val]
        probs = np.zeros((0, n + len(manifest.extra_labels)))
        chosen = probs.astype(bool)
        if len(val):
            probs, chosen = manifest.answer(predictor, corpus.texts.select(val))
        probs, extra_probs = np.hsplit(finite(probs), [n])
        if self.thresholds != "model":
            manifest = self._tuned(manifest, model, split, probs, run)
            if (extra_truth := _extra_truth(split, val, manifest.extra_labels)).any():
                thresholds = choose_thresholds(extra_probs, extra_truth, "global", None, is_ample(truth))
                manifest = replace(manifest, extra_threshold=float(thresholds[0]))
        if not len(val):
            return manifest, {}
        if manifest.thresholds:
            probs = manifest.calibrate(probs)
            chosen = probs >= manifest.thresholds
        return manifest, {"val": Predictions(_ids(split, val), split.labels, probs, chosen[:, :n], truth)}

    def _tuned(self, manifest: Manifest, model: LabelModel, split: Split, probs: np.ndarray, run: Run) -> Manifest:
        """`probs` are for validation. Where that is small, a model that is `cheap_to_fit` is cross-validated too."""
        rows = split.val
        ample = is_ample(split.truth[rows])
        if not ample and getattr(model, "cheap_to_fit", False):
            for held, held_probs in self._out_of_fold(model, split, run):
                rows = np.append(rows, held)
                probs = np.vstack([probs, held_probs])
                if len(rows) >= _MOST_CROSS_VALIDATED:
                    break
        if len(rows) < MIN_TEXTS:
            log.warning("Only %d validation document(s): calibration and thresholds are the model's own.", len(rows))
            return manifest
        tuning = tune(probs, split.truth[rows], self.thresholds, _priors(split), ample)
        return replace(manifest, calibration=tuning.calibration, thresholds=tuning.thresholds.tolist())

    def _out_of_fold(self, model: LabelModel, split: Split, run: Run) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Each fold of the training rows, with its probabilities by a model fitted to the other folds."""
        train = split.rows["train"]
        folds = assign_folds(split.truth[train], split.corpus.groups[train], [1 / FOLDS] * FOLDS, self.split_seed)
        for fold in np.unique(folds):
            held = folds == fold
            if not held.all():
                predictor = model.fit(self.problem(split, train[~held], None), replace(run, notes={}))
                probs = predictor.predict(split.corpus.texts.select(train[held]))
                yield train[held], finite(probs[:, : len(split.labels)])

    def _prior(self, split: Split, test: Predictions) -> Predictions:
        """The trivial baseline. Test stands in for a missing training set, and that for a missing validation set."""
        train = split.truth[split.rows.get("train", split.rows["test"])]
        val = split.truth[split.val]
        priors = train.mean(0)
        probs = np.tile(priors, (len(test.ids), 1))
        if len(val) < MIN_TEXTS:
            thresholds = tune_thresholds(priors[None], priors[None], "global")
            return replace(test, probabilities=probs, chosen=probs >= thresholds)
        tuning = tune(np.tile(priors, (len(val), 1)), val, "global", priors, is_ample(val))
        return replace(test, probabilities=probs, chosen=rescaled(probs, *tuning.calibration) >= tuning.thresholds)


def _priors(split: Split) -> np.ndarray:
    return split.truth[split.rows["train"]].mean(0)


def _ids(split: Split, rows: np.ndarray) -> list[str]:
    return [split.corpus.entries[row].id for row in rows]


def _extra_truth(split: Split, rows: np.ndarray, labels: list[str]) -> np.ndarray:
    return label_matrix([split.corpus.entries[row].extra_labels for row in rows], labels)

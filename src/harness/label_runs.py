"""Runs of the labelling task. Plotting is imported only at the end, so that training starts sooner."""

import logging
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from omegaconf import DictConfig

from ..data.cleaning import Cleaning
from ..data.corpus import Corpus
from ..errors import TalkiesError
from ..inference.export import Manifest, load_export, open_earlier, read_export, write_export
from ..models.classical.predictor import ClassicalPredictor
from ..models.protocols import Run
from ..processes import is_main_process
from ..progress import progress
from ..reports import card, run_folder
from ..tasks.label_splits import Split, for_scoring
from ..tasks.predictions import Predictions
from .config import build, build_model, checked_call, model_settings, plain

if TYPE_CHECKING:
    from ..tasks.labels import LabelTask, Outcome

log = logging.getLogger(__name__)


def train(cfg: DictConfig, task: "LabelTask", run: Run) -> None:
    model, folder = build_model(cfg, "LabelProblem"), run.folder
    if cfg.arff and "wordnet" not in cfg.model:
        raise TalkiesError("arff=true needs model=classical.")
    if task.refit and getattr(model, "tunes_on_validation", False):
        raise TalkiesError(f"task.refit leaves no validation set, and {type(model).__name__} tunes on one.")
    splits = task.splits(_load_corpus(cfg, checked_call(Cleaning, "cleaning", plain(cfg.cleaning))))
    sizes = ", ".join(f"{len(rows)} {side}" for side, rows in splits[0].rows.items())
    log.info("%s: %s; %d labels.", cfg.name, sizes, len(splits[0].labels))

    started = time.perf_counter()
    runs = [replace(run, folder=folder / f"fold{i}", notes={}) for i in range(len(splits))] if task.folds else [run]
    folds = list(zip(splits, runs, strict=True))
    # The first fold's model is the one exported. It is fitted last, so that only one is ever held.
    predictions_by_fold: list[dict[str, Predictions]] = []
    for split, fold in progress(folds[::-1], "Folds", unit="fold") if task.folds else folds:
        first = None
        first = task.run(model, split, fold)
        if first:
            predictions_by_fold.insert(0, first.predictions)
    if not first:
        return

    notes = runs[0].notes
    notes["seconds"] = time.perf_counter() - started
    sides = ["val", "test", "prior"] if task.folds else first.predictions  # folds may differ in their extra labels
    predictions = {
        side: Predictions.pooled([answers[side] for answers in predictions_by_fold])
        for side in sides
        if side in first.predictions
    }
    metrics = _collect_metrics(cfg.name, task, first.split, predictions)
    _export(folder, cfg, first, metrics, notes)
    _record(folder, metrics | notes, first.split, predictions)


def score(cfg: DictConfig, task: "LabelTask", run: Run) -> None:
    """Score an export on a labelled corpus, with the export's own cleaning and thresholds."""
    manifest, _ = read_export(cfg.score, "labels")
    assert isinstance(manifest, Manifest)
    predictor = load_export(cfg.score, "labels", run.trainer.runtime)
    split = for_scoring(_load_corpus(cfg, manifest.cleaning), manifest.labels)
    predictions = task.test(split, predictor, manifest)
    metrics = _collect_metrics(cfg.name, task, split, predictions)
    if seen := open_earlier(cfg.score).learnt_from.intersection(split.corpus.texts.select(split.rows["test"]).digests):
        metrics["data"]["seen_in_training"] = len(seen)
        log.warning("The model learnt from %d of these documents, so the scores flatter it.", len(seen))
    _record(run.folder, metrics, split, predictions)


def _load_corpus(cfg: DictConfig, cleaning: Cleaning) -> Corpus:
    log.info("Corpus: %s", cfg.data.path)
    corpus = build(cfg, "data", cleaning=cleaning)
    if is_main_process():
        corpus.log_findings()
    return corpus


def _collect_metrics(name: str, task: "LabelTask", split: Split, predictions: dict[str, Predictions]) -> dict[str, Any]:
    return {
        "name": name,
        "task": "labels",
        "metric": task.metric,
        "labels": split.labels,
        **task.score(predictions),
        "data": {
            "source": split.corpus.source,
            "folds": task.folds,
            "train": len(split.rows.get("train", ())),
            "val": len(split.rows.get("val", ())),
            "test": len(predictions["test"].ids),
            "findings": Counter(finding.kind for finding in split.corpus.findings),
        },
    }


def _export(folder: Path, cfg: DictConfig, outcome: "Outcome", metrics: dict[str, Any], notes: dict[str, Any]) -> None:
    settings = model_settings(cfg)
    settings |= {"thresholds": cfg.task.thresholds, "refit on training and validation": cfg.task.refit}
    write_export(
        folder / "export",
        outcome.manifest,
        outcome.predictor,
        outcome.learnt_from,
        lambda: card.model_card(outcome.manifest, metrics | notes, settings, cfg.data_terms),
    )
    if cfg.arff and isinstance(outcome.predictor, ClassicalPredictor):
        from ..reports.arff import write_arff

        write_arff(folder / "arff", outcome.predictor, outcome.split)


def _record(folder: Path, metrics: dict[str, Any], split: Split, predictions: dict[str, Predictions]) -> None:
    from ..reports.plots import write_plots

    for side in predictions.keys() - {"prior"}:
        run_folder.write_predictions(folder / f"{side}_predictions.csv", predictions[side])
    run_folder.write_findings(folder / "findings.csv", split.corpus.findings)
    write_plots(folder / "plots", metrics, predictions["test"])
    run_folder.write_metrics(folder, metrics)  # last: it marks the run as finished
    print(f"\n{card.results_table(metrics)}\n\nRun folder: {folder}", flush=True)

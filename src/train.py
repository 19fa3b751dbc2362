"""The Hydra entry: load the data, fit, evaluate, export."""

import logging
import sys
import tempfile
import time
import traceback
from dataclasses import replace
from pathlib import Path

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig

from .data.cleaning import Cleaning
from .data.corpus import Corpus
from .errors import TalkiesError
from .harness.config import CONFIG_FOLDER, MODES, PACKAGE, build, earlier_config, plain, save_config
from .harness.folder import claimed, is_main_process
from .harness.results import collect_metrics, export, record
from .harness.sweep import note_failure
from .inference.classifier import Classifier
from .inference.export import open_earlier
from .models.protocols import Run
from .progress import progress
from .tasks.label_splits import for_scoring
from .tasks.predictions import Predictions
from .training.settings import TrainerSettings

log = logging.getLogger(f"{PACKAGE}.train")


def train(cfg: DictConfig, folder: Path) -> float:
    """Returns the task's main metric on validation, which is what a search may optimise."""
    checkpoint = Path(cfg.checkpoint) if cfg.checkpoint else None
    run = Run(folder, cfg.seed, TrainerSettings(**plain(cfg.trainer)), open_earlier, is_main_process(), checkpoint)
    task, model = build(cfg.task), build(cfg.model)
    if cfg.arff and "wordnet" not in cfg.model:
        raise TalkiesError("arff=true needs model=classical.")
    splits = task.splits(_load_corpus(cfg, Cleaning(**plain(cfg.cleaning))))
    sizes = ", ".join(f"{len(rows)} {side}" for side, rows in splits[0].rows.items())
    log.info("%s: %s; %d labels.", cfg.name, sizes, len(splits[0].labels))

    started = time.perf_counter()
    runs = [replace(run, folder=folder / f"fold{i}", notes={}) for i in range(len(splits))] if task.folds else [run]
    folds = progress(splits, "Folds", unit="fold") if task.folds else splits
    outcomes = [task.run(model, split, fold_run) for split, fold_run in zip(folds, runs, strict=True)]
    if not run.is_main:
        return 0.0

    first, notes = outcomes[0], runs[0].notes  # of several folds, the first is the one exported
    notes["seconds"] = time.perf_counter() - started
    sides = ["val", "test", "prior"] if task.folds else first.predictions  # folds may differ in their extra labels
    predictions = {
        side: Predictions.pooled([outcome.predictions[side] for outcome in outcomes])
        for side in sides
        if side in first.predictions
    }
    metrics = collect_metrics(cfg.name, task, first.split, predictions)
    export(folder, cfg, first, metrics, notes)
    record(folder, metrics | notes, first.split, predictions)
    return float(metrics.get("val", metrics["test"])[task.metric])


def score(cfg: DictConfig, folder: Path) -> float:
    """Score an export on a labelled corpus, with the export's own cleaning and thresholds."""
    if not is_main_process():
        return 0.0
    classifier, task = Classifier(cfg.score, cfg.trainer.device), build(cfg.task)
    split = for_scoring(_load_corpus(cfg, classifier.manifest.cleaning), classifier.labels)
    predictions = task.test(split, classifier.predictor, classifier.manifest)
    metrics = collect_metrics(cfg.name, task, split, predictions)
    if seen := open_earlier(cfg.score).learnt_from.intersection(split.corpus.texts.select(split.rows["test"]).digests):
        metrics["data"]["seen_in_training"] = len(seen)
        log.warning("The model learnt from %d of these documents, so the scores flatter it.", len(seen))
    record(folder, metrics, split, predictions)
    return float(metrics["test"][task.metric])


def _load_corpus(cfg: DictConfig, cleaning: Cleaning) -> Corpus:
    log.info("Corpus: %s", cfg.data.path)
    corpus = build(cfg.data, path=str(cfg.data.path), cleaning=cleaning)
    if is_main_process():
        corpus.log_findings()
    return corpus


@hydra.main(str(CONFIG_FOLDER), "train", version_base="1.3")
def job(cfg: DictConfig) -> float | None:
    hydra_cfg = HydraConfig.get()
    folder = Path(cfg.resume or hydra_cfg.runtime.output_dir).absolute()
    try:
        if sum(bool(cfg[mode]) for mode in MODES) > 1:
            raise TalkiesError(f"Give only one of {', '.join(MODES)}.")
        if cfg.resume or cfg.checkpoint:
            earlier = folder if cfg.resume else Path(cfg.checkpoint).absolute().parent.parent
            cfg = earlier_config(cfg, earlier, list(hydra_cfg.overrides.task))
        with claimed(folder, resuming=bool(cfg.resume)):
            if is_main_process():
                save_config(cfg, folder)
            return score(cfg, folder) if cfg.score else train(cfg, folder)
    except Exception as error:
        expected = isinstance(error, TalkiesError | OSError)
        if hydra_cfg.mode == RunMode.MULTIRUN:  # the other jobs go on
            note_failure(Path(hydra_cfg.runtime.output_dir), f"Error: {error}" if expected else traceback.format_exc())
            return None  # Optuna marks the trial as failed; NaN would end its search
        if expected:
            sys.exit(f"Error: {error}")
        raise


def main() -> None:
    with tempfile.TemporaryDirectory() as unused:
        if not is_main_process():  # Hydra would give each process a run folder of its own
            sys.argv += [f"hydra.run.dir='{unused}'", f"hydra.sweep.dir='{unused}'"]
        job()


if __name__ == "__main__":
    main()

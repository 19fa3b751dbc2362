"""The Hydra entry: load the data, fit, evaluate, export."""

import logging
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import hydra
from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig

from .data.cleaning import Cleaning
from .errors import TalkiesError
from .harness.config import CONFIG_FOLDER, MODES, PACKAGE, build, earlier_config, plain, save_config
from .harness.folder import claimed, is_main_process
from .inference.classifier import Classifier
from .inference.export import open_earlier, write_export
from .models.protocols import Run
from .training.settings import TrainerSettings

if TYPE_CHECKING:  # these import torch, which `--help` and a mistyped setting should not wait for
    from .tasks.labels import LabelTask, Predictions, Split

log = logging.getLogger(f"{PACKAGE}.train")


def train(cfg: DictConfig, folder: Path) -> float:
    """Returns the task's main metric on validation, which is what a search may optimise."""
    from .reports.card import model_card

    checkpoint = Path(cfg.checkpoint) if cfg.checkpoint else None
    run = Run(folder, cfg.seed, TrainerSettings(**plain(cfg.trainer)), open_earlier, checkpoint)
    task, model = build(cfg.task), build(cfg.model)
    split = task.split(_load_corpus(cfg, Cleaning(**plain(cfg.cleaning))))
    sizes = ", ".join(f"{len(rows)} {side}" for side, rows in split.rows.items())
    log.info("%s: %s; %d labels.", cfg.name, sizes, len(split.labels))

    started = time.perf_counter()
    predictor = model.fit(task.problem(split), run)
    run.notes["fit_seconds"] = time.perf_counter() - started
    if not is_main_process():
        return 0.0
    manifest, predictions = task.finish(split, predictor)
    metrics = _evaluate(cfg.name, task, split, predictions)
    # A card travels with its model, so it names folders without the path to them.
    settings = {k: Path(v).name if isinstance(v, str) and Path(v).exists() else v for k, v in plain(cfg.model).items()}
    del settings["_target_"]
    write_export(
        folder / "export",
        manifest,
        predictor,
        lambda: model_card(manifest, metrics | run.notes, settings, cfg.data_terms),
    )
    _record(folder, metrics | run.notes, split, predictions)
    return float(metrics["val"][task.metric])


def score(cfg: DictConfig, folder: Path) -> float:
    """Score an export on a labelled corpus, with the export's own cleaning and thresholds."""
    classifier, task = Classifier(cfg.score, cfg.trainer.device), build(cfg.task)
    split = task.split_for_scoring(_load_corpus(cfg, classifier.manifest.cleaning), classifier.labels)
    predictions = task.test(split, classifier.predictor, classifier.manifest)
    metrics = _evaluate(cfg.name, task, split, predictions)
    if is_main_process():
        _record(folder, metrics, split, predictions)
    return float(metrics["test"][task.metric])


def _load_corpus(cfg: DictConfig, cleaning: Cleaning) -> Any:
    log.info("Corpus: %s", cfg.data.path)
    corpus = build(cfg.data, path=str(cfg.data.path), cleaning=cleaning)
    if is_main_process():
        corpus.log_findings()
    return corpus


def _evaluate(name: str, task: "LabelTask", split: "Split", predictions: dict[str, "Predictions"]) -> dict[str, Any]:
    corpus = split.corpus
    return {
        "name": name,
        "metric": task.metric,
        "labels": split.labels,
        **{side: task.score(answers, with_intervals=side == "test") for side, answers in predictions.items()},
        "prior": task.prior_scores(split),
        "data": {
            "source": corpus.source,
            **{side: len(rows) for side, rows in split.rows.items()},
            "findings": Counter(finding.kind for finding in corpus.findings),
        },
    }


def _record(folder: Path, metrics: dict[str, Any], split: "Split", predictions: dict[str, "Predictions"]) -> None:
    from .reports import card, plots, run_folder

    for side, answers in predictions.items():
        run_folder.write_predictions(folder / f"{side}_predictions.csv", answers)
    run_folder.write_findings(folder / "findings.csv", split.corpus.findings)
    plots.write_plots(folder / "plots", metrics, predictions["test"])
    run_folder.write_metrics(folder, metrics)  # last: it marks the run as finished
    print(f"\n{card.results_table(metrics)}\n\nRun folder: {folder}", flush=True)


@hydra.main(str(CONFIG_FOLDER), "train", version_base="1.3")
def job(cfg: DictConfig) -> float:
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
    except (TalkiesError, OSError) as error:
        sys.exit(f"Error: {error}")


def main() -> None:
    with tempfile.TemporaryDirectory() as unused:
        if not is_main_process():  # Hydra would give each process a run folder of its own
            sys.argv += [f"hydra.run.dir='{unused}'", f"hydra.sweep.dir='{unused}'"]
        job()


if __name__ == "__main__":
    main()

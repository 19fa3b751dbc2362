"""What a finished run leaves in its folder. Plotting is imported only then, so that training starts sooner."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from omegaconf import DictConfig

from ..inference.export import write_export
from ..models.classical.predictor import ClassicalPredictor
from ..reports import card, run_folder
from ..tasks.label_splits import Split
from ..tasks.predictions import Predictions
from .config import plain

if TYPE_CHECKING:
    from ..tasks.labels import LabelTask, Outcome


def collect_metrics(name: str, task: "LabelTask", split: Split, predictions: dict[str, Predictions]) -> dict[str, Any]:
    return {
        "name": name,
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


def export(folder: Path, cfg: DictConfig, outcome: "Outcome", metrics: dict[str, Any], notes: dict[str, Any]) -> None:
    settings = {name: _without_paths(value) for name, value in plain(cfg.model).items() if name != "_target_"}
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


def _without_paths(value: Any) -> Any:
    """A card travels with its model, so it names folders without the way to them."""
    if isinstance(value, list):
        return list(map(_without_paths, value))
    return Path(value).name if isinstance(value, str) and Path(value).exists() else value


def record(folder: Path, metrics: dict[str, Any], split: Split, predictions: dict[str, Predictions]) -> None:
    from ..reports.plots import write_plots

    for side in predictions.keys() - {"prior"}:
        run_folder.write_predictions(folder / f"{side}_predictions.csv", predictions[side])
    run_folder.write_findings(folder / "findings.csv", split.corpus.findings)
    write_plots(folder / "plots", metrics, predictions["test"])
    run_folder.write_metrics(folder, metrics)  # last: it marks the run as finished
    print(f"\n{card.results_table(metrics)}\n\nRun folder: {folder}", flush=True)

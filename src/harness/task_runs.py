"""Runs of every task but labelling: from the config to the files in the run's folder."""

import logging
import time
from pathlib import Path
from typing import Any

from omegaconf import DictConfig

from ..data.cleaning import Cleaning
from ..errors import TalkiesError
from ..inference.export import Header, load_export, open_earlier, write_export
from ..models.protocols import Run
from ..reports import run_folder
from ..reports.task_card import results_text, task_card
from ..tasks.result import Result, Task
from .config import build, build_model, checked_call, model_settings, plain

log = logging.getLogger(__name__)


def train(cfg: DictConfig, task: Task, run: Run) -> None:
    model, data = build_model(cfg, task.problem), _load(cfg)
    started = time.perf_counter()
    result = task.run(data, model, run)
    if not run.is_main:
        return
    metrics = _metrics(cfg, task, result) | run.notes | {"seconds": time.perf_counter() - started}
    if result.predictor:
        header = Header(task.name, result.predictor.kind)
        card = task_card(header, metrics, model_settings(cfg), cfg.data_terms)
        write_export(run.folder / "export", header, result.predictor, result.learnt_from, lambda: card)
    _record(run.folder, metrics, result)


def score(cfg: DictConfig, task: Task, run: Run) -> None:
    predictor = load_export(cfg.score, task.name, run.trainer.runtime)
    result = task.score(_load(cfg), predictor, open_earlier(cfg.score, task.name).learnt_from)
    _record(run.folder, _metrics(cfg, task, result), result)


def _load(cfg: DictConfig) -> Any:
    if checked_call(Cleaning, "cleaning", plain(cfg.cleaning)) != Cleaning():
        raise TalkiesError(
            "The cleaning switches apply to labelling only: other tasks read what `talkies text` prints."
        )
    loader = build(cfg, "data")
    log.info("Data: %s", cfg.data.path)
    return loader.load()


def _metrics(cfg: DictConfig, task: Task, result: Result) -> dict[str, Any]:
    report = task.scoring.report
    return {
        "name": cfg.name,
        "task": task.name,
        "metric": task.metric,
        **{side: report(table, task.bootstrap * (side == "test")) for side, table in result.sides.items()},
        "baselines": {name: report(table, task.bootstrap) for name, table in result.baselines.items()},
        "data": result.data,
        "remarks": result.remarks,
    }


def _record(folder: Path, metrics: dict[str, Any], result: Result) -> None:
    from ..reports.plots import write_task_plots

    for side, table in result.sides.items():
        run_folder.write_columns(folder / f"{side}_predictions.csv", table)
    write_task_plots(folder / "plots", metrics)
    run_folder.write_metrics(folder, metrics)  # last: it marks the run as finished
    print(f"\n{results_text(metrics)}\n\nRun folder: {folder}", flush=True)
